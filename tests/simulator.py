"""Random scenario trees, and an assistant with memory that plays them, healthy or with planted faults."""

import itertools
import random
from dataclasses import dataclass

ITEMS = ["Oak desk", "Pine shelf", "Steel rack", "Glass door"]
SUPPLIERS = ["Northwood", "Baltic Timber", "Ferrum"]
DATES = ["2020-03-31", "2021-07-15", "2022-11-30"]
ROOT = "n0"
PHRASES = {
    "canonical": "Please show report {node} for {{subject}}",
    "colloquial": "gimme {node} on {{subject}}",
    "ui_selected_object": "Selected {{subject}}: {node}",
    "pronoun_followup": "and its {node}?",
}

# Each way to break: its defect class, the kind of row to blame, and what the step's invariants must offer.
FLAWS = {
    "picks_unlisted_item": ("domain_anchor_gap", "edge", "selected_object"),
    "raises": ("runtime_capability_gap", "node", None),
    "guesses": ("runtime_capability_gap", "node", None),
    "has_no_evidence": ("runtime_capability_gap", "node", None),
    "runs_other_capability": ("runtime_capability_gap", "node", None),
    "ignores_selection": ("edge_carryover_gap", "edge", "selected_object"),
    "forgets_scope": ("edge_carryover_gap", "edge", "scope"),
    "resets_scope": ("edge_carryover_gap", "edge", "scope"),
    "leaves_route": ("edge_carryover_gap", "edge", "route_family"),
    "forgets_item": ("object_memory_gap", "edge", "focus_object"),
    "swaps_item": ("object_memory_gap", "edge", "focus_object"),
    "does_other_action": ("followup_action_resolution_gap", "edge", "object"),
    "misreads_intent": ("semantic_understanding_gap", "node", "no_object"),
    "misreads_date": ("semantic_understanding_gap", "node", "root"),
    "drops_bundle": ("bundle_reuse_gap", "edge", "bundle"),
    "resolves_again": ("bundle_reuse_gap", "edge", "bundle"),
    "uses_other_shape": ("answer_shape_mismatch", "node", None),
    "shows_buyer_as_supplier": ("field_mapping_gap", "node", None),
    "inverts_order": ("ordering_semantics_mismatch", "node", None),
    "buries_answer": ("business_utility_gap", "node", None),
    "displeases_reviewer": ("business_utility_gap", "node", None),
    "is_never_asked": ("loop_coverage_gap", "edge", None),
}


@dataclass(frozen=True)
class Fault:
    flaw: str
    step: tuple  # (parent, node); the root's parent is None
    family: str

    @property
    def task(self):
        defect_class, kind, _ = FLAWS[self.flaw]
        parent, node = self.step
        return f"{parent}->{node}" if parent and kind == "edge" else node, defect_class


class World:
    """A random DAG and a fixed plan of conversations that covers it."""

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.roles = {ROOT: "root", "n1": "critical_child"}
        self.roles |= {f"n{i}": rng.choice(["critical_child", "supporting"]) for i in range(2, rng.randint(3, 7))}
        self.steps = {(None, ROOT): {}}
        holds_item = {ROOT: False}
        for node in list(self.roles)[1:]:
            parents = rng.sample(list(holds_item), min(len(holds_item), rng.randint(1, 2)))
            self.steps |= {(parent, node): self.random_invariants(holds_item[parent]) for parent in parents}
            holds_item[node] = all(holds_item[parent] or self.has_object((parent, node)) for parent in parents)
        self.plan = [
            (self.path_through(step), family, rng.random()) for step in self.steps for family in self.families(step)
        ]

    def random_invariants(self, parent_holds_item):
        rng = self.random
        invariants = {"scope": rng.sample(["date", "warehouse"], rng.randint(1, 2))}
        kind = rng.choice(["selected_object"] * 2 + ["focus_object"] * 4 * parent_holds_item + [None])
        if kind:
            invariants[kind] = "item"
        if kind == "focus_object" and rng.random() < 0.6:
            invariants["bundle"] = "batch"
        if rng.random() < 0.5:
            invariants["route_family"] = True
        return invariants

    def has_object(self, step):
        return bool({"selected_object", "focus_object"} & set(self.steps[step]))

    def is_critical(self, step):
        return self.roles[step[1]] != "supporting"

    def families(self, step):
        if not self.is_critical(step):
            return ["canonical"]
        if step[0] is None:
            return ["canonical", "colloquial"]
        any_focus = any("focus_object" in self.steps[s] for s in self.steps if self.is_critical(s))
        needs_pronoun = ("focus_object" if any_focus else "selected_object") in self.steps[step]
        return list(PHRASES)[: 3 + needs_pronoun]

    def path_through(self, step):
        path = [step]
        while path[0][0]:
            path.insert(0, self.random.choice([s for s in self.steps if s[1] == path[0][0]]))
        while onward := [s for s in self.steps if s[0] == path[-1][1]]:
            path.append(self.random.choice(onward))
        return path

    def tree(self):
        edges = [{"from": a, "to": b, "invariants": dict(invariants)} for (a, b), invariants in self.steps.items() if a]
        nodes = {node: self.expectations(node) for node in self.roles}
        return {"id": "inventory", "primary_path": [ROOT, "n1"], "nodes": nodes, "edges": edges}

    def expectations(self, node):
        about_item = all(self.has_object(step) for step in self.steps if step[1] == node)
        return {
            "role": self.roles[node],
            "meaning": f"Report {node}",
            "intent": f"ask_{node}",
            "capability": f"run_{node}",
            "answer_shape": f"shape_{node}",
            "fields": ["supplier"],
            "direct_answer": "{supplier}",
            "order": {"by": "quantity", "direction": "desc"},
            "must_say": ["{item}" if about_item else "supplier"],
        }

    def wordings(self):
        wordings = {node: {} for node in self.roles}
        for step in self.steps:
            wordings[step[1]] |= {family: PHRASES[family].format(node=step[1]) for family in self.families(step)}
        return wordings

    def faults(self, flaw):
        """Every place and family where this flaw can be planted."""
        return [
            Fault(flaw, step, family)
            for step, invariants in self.steps.items()
            if FLAWS[flaw][2] in {None, *invariants, "object" if self.has_object(step) else "no_object"}
            or (FLAWS[flaw][2] == "root" and step[0] is None)
            for family in self.families(step)
        ]

    def random_fault(self):
        return self.random.choice(self.random.choice([found for flaw in FLAWS if (found := self.faults(flaw))]))

    def play(self, *faults):
        turns = []
        for number, (path, wanted, seed) in enumerate(self.plan):
            user, assistant = User(seed), Assistant()
            for position, step in enumerate(path, 1):
                family = wanted if wanted in self.families(step) else "canonical"
                flaws = {fault.flaw for fault in faults if (fault.step, fault.family) == (step, family)}
                question = user.ask(step, self.steps[step], family, flaws)
                reply = assistant.reply(step, self.steps[step], question["given"], flaws)
                turns.append({"conversation": f"c{number}", "turn": position, **question, **reply})
        return turns


def worlds_with(flaw, count):
    """`count` pairs of a world and one fault of this kind in it."""
    worlds = (World(f"{flaw}-{seed}") for seed in itertools.count())
    planted = ((world, world.random.choice(faults)) for world in worlds if (faults := world.faults(flaw)))
    return itertools.islice(planted, count)


class User:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.item = None

    def ask(self, step, invariants, family, flaws):
        if "is_never_asked" in flaws:
            family = "colloquial" if family == "canonical" else "canonical"
        given = {}
        if step[0] is None:
            given = {"date": self.random.choice(DATES), "warehouse": self.random.choice(["Riverside", "Hilltop"])}
        elif "selected_object" in invariants:
            listed = self.random.choice(ITEMS)
            self.item = given["item"] = "Brass lamp" if "picks_unlisted_item" in flaws else listed
        elif "focus_object" in invariants and family != "pronoun_followup":
            given["item"] = self.item
        text = PHRASES[family].format(node=step[1]).format(subject=" ".join(given.values()) or "everything")
        return {"node": step[1], "family": family, "user": text, "given": given}


class Assistant:
    """What it forgets stays forgotten until the user says it again."""

    def __init__(self):
        self.memory = {}

    def remember(self, invariants, given, flaws):
        memory = self.memory
        memory.update(given)
        if "selected_object" in invariants:
            memory["batch"] = f"batch of {given['item']}"
        if flaws & {"ignores_selection", "swaps_item"}:
            memory["item"] = "Wicker chair"
        if "misreads_date" in flaws:
            memory["date"] = "1999-01-01"
        if "resets_scope" in flaws:
            memory[invariants["scope"][0]] = "default"
        if "forgets_scope" in flaws:
            memory.pop(invariants["scope"][0], None)
        if "forgets_item" in flaws:
            memory.pop("item", None)
        if "drops_bundle" in flaws:
            memory.pop("batch", None)

    def reply(self, step, invariants, given, flaws):
        parent, node = step
        self.remember(invariants, given, flaws)
        understood = "other" if flaws & {"misreads_intent", "does_other_action"} else node
        item = self.memory.get("item", "the stock")
        supplier = SUPPLIERS[len(item) % len(SUPPLIERS)]
        shown = "Acme" if "shows_buyer_as_supplier" in flaws else supplier
        preamble = "I looked through many records. " if "buries_answer" in flaws else ""
        rows = [{"name": name, "quantity": 12 - 3 * rank} for rank, name in enumerate(ITEMS)]
        capability = "run_other" if "runs_other_capability" in flaws else f"run_{understood}"
        return {
            "answer": f"{preamble}{shown} is the supplier of {item}.",
            "intent": f"ask_{understood}",
            "capability": [f"run_{parent}", capability] if "resolves_again" in flaws else capability,
            "route_family": f"detour_{node}" if "leaves_route" in flaws else "inventory",
            "answer_shape": "raw_table" if "uses_other_shape" in flaws else f"shape_{understood}",
            "state": dict(self.memory),
            "fields": {"supplier": shown},
            "rows": rows[::-1] if "inverts_order" in flaws else rows,
            "evidence": [] if flaws & {"has_no_evidence", "raises"} else [{"supplier": supplier, "buyer": "Acme"}],
            "heuristic": "guesses" in flaws,
            "error": "database is locked" if "raises" in flaws else None,
            "review": {"useful": False, "reason": "too vague"} if "displeases_reviewer" in flaws else None,
        }
