"""Shared builders: a small tree, a healthy run of it, and a project folder to judge them in.

stock -> supplier -> documents      the primary path
      -> aging                      supporting
"""

import copy
import json
import subprocess

import yaml
from click.testing import CliRunner

import treeaccept
import treeaccept.cli

FAMILIES = ["canonical", "colloquial", "ui_selected_object", "pronoun_followup"]
REPORTS = ["scenario_acceptance_matrix.md", "scenario_acceptance_matrix.json", "routing.json"]
SCOPE = {"date": "2020-03-31", "warehouse": "Riverside"}
HELD = {**SCOPE, "item": "Oak desk", "provenance": "batch-7"}

NODES = {
    "stock": {
        "role": "root",
        "meaning": "Stock positions on a date",
        "intent": "stock_on_date",
        "capability": "snapshot",
        "answer_shape": "item_list",
        "must_say": ["in stock"],
    },
    "supplier": {
        "role": "critical_child",
        "meaning": "Who supplied the item",
        "intent": "supplier_of_item",
        "capability": "find_supplier",
        "answer_shape": "supplier",
        "fields": ["supplier"],
        "direct_answer": "{supplier}",
    },
    "documents": {
        "role": "critical_child",
        "meaning": "Purchase documents, newest first",
        "intent": "purchase_documents",
        "capability": "list_documents",
        "answer_shape": "document_list",
        "order": {"by": "date", "direction": "desc"},
        "must_say": ["{item}"],
    },
    "aging": {
        "role": "supporting",
        "meaning": "How long the stock has lain",
        "intent": "stock_aging",
        "capability": "measure_age",
        "answer_shape": "age",
        "must_say": ["days"],
    },
}
EDGES = {
    "stock->supplier": {"selected_object": "item", "scope": ["date", "warehouse"], "route_family": True},
    "supplier->documents": {"focus_object": "item", "scope": ["date"], "bundle": "provenance"},
    "stock->aging": {"scope": ["warehouse"]},
}
WORDINGS = {
    "stock": {
        "canonical": "What was in stock at {warehouse} on {date}?",
        "colloquial": "whats left at {warehouse} as of {date}",
    },
    "supplier": {
        "canonical": "Who supplied {item}?",
        "colloquial": "where'd we get {item} from",
        "ui_selected_object": 'Selected "{item}": supplier',
    },
    "documents": {
        "canonical": "Show the purchase documents of {item}",
        "colloquial": "got any paperwork on that thing?",
        "ui_selected_object": 'Selected "{item}": purchase documents',
        "pronoun_followup": "and its documents?",
    },
    "aging": {"canonical": "How old is this stock?", "colloquial": "been sitting there long?"},
}
REPLIES = {
    "stock": {
        "answer": "Oak desk and Pine shelf are in stock.",
        "state": SCOPE,
        "rows": [{"name": "Oak desk"}, {"name": "Pine shelf"}],
        "evidence": [{"item": "Oak desk"}, {"item": "Pine shelf"}],
    },
    "supplier": {
        "answer": "Northwood supplied it. Acme bought it.",
        "state": HELD,
        "fields": {"supplier": "Northwood"},
        "evidence": [{"supplier": "Northwood", "buyer": "Acme"}],
    },
    "documents": {
        "answer": "Oak desk came with two invoices.",
        "state": HELD,
        "rows": [{"date": "2020-03-02"}, {"date": "2020-01-15"}],
        "evidence": [{"invoice": "A-2", "date": "2020-03-02"}, {"invoice": "A-1", "date": "2020-01-15"}],
    },
    "aging": {"answer": "It has lain for 29 days.", "state": HELD, "evidence": [{"days": 29}]},
}


def patched(mapping, **changes):
    """A copy with these changes; None removes a key."""
    return {key: value for key, value in {**copy.deepcopy(mapping), **changes}.items() if value is not None}


def held(**changes):
    """The state of a healthy follow-up, with these changes."""
    return patched(HELD, **changes)


def tree(edges=None, **changes):
    """The tree. `edges` maps an edge id to changes of its invariants; a keyword changes that node or top-level key."""
    edges = edges or {}
    nodes = {name: patched(node, **changes.pop(name, {})) for name, node in NODES.items()}
    links = [
        dict(zip(["from", "to"], edge.split("->"), strict=True))
        | {"invariants": patched(EDGES.get(edge, {}), **edges.get(edge, {}))}
        for edge in EDGES | edges
    ]
    top = {"id": "inventory", "primary_path": ["stock", "supplier", "documents"], "anchors": held(provenance=None)}
    return patched({**top, "nodes": nodes, "edges": links}, **changes)


def turn(node, family="colloquial", /, conversation="extra", **changes):
    """A healthy turn; canonical where the node has no wording in this family."""
    family = family if family in WORDINGS[node] else "canonical"
    wording = WORDINGS[node][family]
    record = {
        "conversation": conversation,
        "node": node,
        "family": family,
        "user": wording.format(**HELD),
        "given": {slot: value for slot, value in HELD.items() if f"{{{slot}}}" in wording},
        "route_family": "inventory",
        **{key: NODES[node][key] for key in ["intent", "capability", "answer_shape"]},
        **REPLIES[node],
    }
    return patched(record, **changes)


def conversation(family="colloquial", name=None, **changes):
    """One walk through all four nodes. A keyword changes the turn of that node."""
    return [turn(node, family, name or family, **changes.get(node, {})) for node in NODES]


def healthy(**changes):
    """An accepted run: one conversation a family. A keyword changes that node's turn in the colloquial one."""
    return [t for family in FAMILIES for t in conversation(family, **(changes if family == "colloquial" else {}))]


def everywhere(**changes):
    """Like `healthy`, but the changes hold in every conversation."""
    return [t for family in FAMILIES for t in conversation(family, **changes)]


def without(turns, *keys):
    return [{key: value for key, value in t.items() if key not in keys} for t in turns]


def jsonl(turns):
    return "".join(json.dumps(t, ensure_ascii=False) + "\n" for t in turns)


def scenario(result):
    [only] = result.matrix.scenarios
    return only


def row(result, target, family="colloquial"):
    [found] = [r for r in scenario(result).rows if (r.id, r.family) == (target, family)]
    return found


def families(result, target):
    return {r.family for r in scenario(result).rows if r.id == target}


def outcomes(result, target, family="colloquial"):
    return {(finding.check, finding.outcome) for finding in row(result, target, family).findings}


def tasks(result):
    return [(task.target, task.defect_class) for task in result.tasks]


def failed_gates(result):
    return {gate for gate, holds in scenario(result).gates.items() if not holds}


class Workspace:
    """A project folder. `run` expects it to be the current one, as the `workspace` fixture arranges."""

    TREE = "trees/inventory.yaml"
    WORDINGS = "paraphrase_families/inventory.yaml"
    TURNS = "reports/turns/run.jsonl"

    def __init__(self, root):
        self.root = root
        self.write(self.TREE, tree())

    def write(self, name, content):
        """Write bytes or text as they are, a list as JSON lines, a dict as YAML."""
        if isinstance(content, list):
            content = jsonl(content)
        if isinstance(content, dict):
            content = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, tree=None, wordings=None):
        if tree is not None:
            self.write(self.TREE, tree)
        if wordings is not None:
            self.write(self.WORDINGS, {"scenario": "inventory", "wordings": wordings})
        return treeaccept.load_project(self.root)

    def judge(self, turns, tree=None, wordings=None):
        return self.load(tree, wordings).judge_turns(turns)

    def run(self, *args, turns=None):
        if turns is not None:
            self.write(self.TURNS, turns)
        return CliRunner().invoke(treeaccept.cli.main, ["run", *map(str, args)], catch_exceptions=False)

    def reports(self, folder="reports"):
        """The bytes of those reports that exist, by name."""
        paths = [self.root / folder / name for name in REPORTS]
        return {path.name: path.read_bytes() for path in paths if path.exists()}

    def markdown(self):
        return self.reports()[REPORTS[0]].decode()

    def matrix(self, folder="reports"):
        return json.loads(self.reports(folder)[REPORTS[1]])

    def routing(self):
        return json.loads(self.reports()[REPORTS[2]])


def git(*words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def commit(*paths):
    git("init", "-b", "main")
    git("add", *paths)
    git("commit", "-m", "change")


def repeated(times, failing=0, **fault):
    """`healthy`, played so many times. The first `failing` repeats have the fault in their colloquial conversation."""
    plays = (healthy(**(fault if number < failing else {})) for number in range(times))
    return [t | {"conversation": f"{t['conversation']}-{number}"} for number, play in enumerate(plays) for t in play]
