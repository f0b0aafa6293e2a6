"""`treeaccept plan`, on random DAGs."""

import json
import random
from collections import Counter
from itertools import chain, combinations, pairwise
from pathlib import Path

import networkx as nx
import pytest
from servers import Raw, healthy, process, routed, routed_causes, serving, start_project
from simulator import PHRASES, Assistant, World

ANCHORS = {"date": "2020-03-31", "warehouse": "Riverside", "item": "Oak desk"}


class Worded(World):
    """A world with several wordings in a family, some for one edge only, and a family of its own here and there."""

    def __init__(self, seed, workspace):
        super().__init__(seed)
        rng, self.texts, self.memories = random.Random(seed), {}, {}
        for parent, node in self.steps:
            for family in self.families((parent, node)):
                self.word(node, family, rng.choice([1, 1, 2, 3]))
                if parent and rng.random() < 0.2:
                    self.word(f"{parent}->{node}", family, rng.randint(1, 2))
            if rng.random() < 0.15:
                self.word(node, "typo", 2)
        tree = self.tree() | {"anchors": ANCHORS}
        tree["primary_path"] = rng.choice(list(self.paths()))
        self.primary = tree["primary_path"]
        workspace.load(tree, self.texts)

    def word(self, target, family, count):
        subject = "{date} {warehouse}" if target == "n0" else "{item}"
        text = PHRASES.get(family, "shw {node} {{subject}}").format(node=target).format(subject=subject)
        self.texts.setdefault(target, {})[family] = [f"{text} v{number}" for number in range(count)]

    @property
    def graph(self):
        return nx.DiGraph(step for step in self.steps if step[0])

    def paths(self):
        return nx.all_simple_paths(self.graph, "n0", set(self.roles) - {"n0"})

    def lower_bound(self):
        """No conversation enters a set of nodes twice if no edge leaves that set; so it needs one for each turn that
        must enter. The largest such number is the minimum, by the duality of flows and cuts."""
        graph, nodes = self.graph, list(self.roles)
        sets = map(set, chain.from_iterable(combinations(nodes, size) for size in range(1, len(nodes) + 1)))
        closed = (inside for inside in sets if all(b in inside for a, b in graph.edges if a in inside))
        return max(sum(self.must_enter(node, inside) for node in inside) for inside in closed)

    def must_enter(self, node, inside):
        steps, total = [step for step in self.steps if step[1] == node], 0
        for family, texts in self.texts[node].items():
            able = [step for step in steps if family == "typo" or family in self.families(step)]
            outer = [step for step in able if step[0] not in inside]
            own = [len(self.texts.get("{}->{}".format(*step), {}).get(family, ())) for step in outer]
            wanting = 0 if family == "typo" else own.count(0)
            total += sum(own) + max(wanting, len(texts) if outer == able else 0)
        return total

    def reply(self, request):
        node = next(word for word in request["user"].replace("?", "").split() if word[0] == "n").split("->")[-1]
        step = (request["history"][-1]["node"] if request["history"] else None, node)
        assistant = self.memories.setdefault(request["conversation"], Assistant())
        picked = {"item": "Oak desk"} if "selected_object" in self.steps[step] else {}
        return assistant.reply(step, self.steps[step], picked | request["given"], set())


def planned(cli, *options):
    done = cli("plan", "--format", "json", *options)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["conversations"]


@pytest.mark.parametrize("seed", range(60))
def test_the_plan_covers_everything_in_the_fewest_root_paths(seed, workspace, cli):
    world = Worded(seed, workspace)
    conversations = [conversation["turns"] for conversation in planned(cli)]
    paths = [[turn["node"] for turn in turns] for turns in conversations]
    assert all(step in world.steps for path in paths for step in pairwise([None, *path]))

    rows = {(turn["edge"] or "n0", turn["family"]) for turn in chain(*conversations)}
    assert rows >= {("->".join(filter(None, step)), family) for step in world.steps for family in world.families(step)}
    said = {(t[key], t["family"], t["user"]) for t in chain(*conversations) for key in ("node", "edge")}
    for target, families in world.texts.items():
        assert said >= {(target, family, text.format(**ANCHORS)) for family in families for text in families[family]}

    assert len(conversations) == world.lower_bound()
    on_primary = [path[: len(world.primary)] == world.primary for path in paths]
    assert on_primary[0]
    assert on_primary == sorted(on_primary, reverse=True)


@pytest.mark.parametrize("seed", range(20))
def test_a_healthy_assistant_is_accepted_and_one_failed_call_is_one_task(seed, workspace, cli):
    world = Worded(seed, workspace)
    with serving(world.reply) as server:
        cli("drive", "--http", server.url)
        assert (cli("run").exit_code, routed()) == (0, [])

        doomed = random.Random(seed).randrange(len(server.requests))
        server.requests.clear()
        server.reply = lambda request: Raw(500) if len(server.requests) == doomed + 1 else world.reply(request)
        cli("drive", "--http", server.url, "--concurrency", 1)
        assert cli("run").exit_code == 1
        classes = [defect_class for _, defect_class in routed_causes()]

        server.reply = world.reply
        cli("drive", "--http", server.url, "--failing")
        assert (cli("run").exit_code, routed()) == (0, [])
    # A conversation may mix families, and rows that it never reached in another family are gaps of their own.
    assert [name for name in classes if name != "loop_coverage_gap"] == ["runtime_capability_gap"]


def test_the_plan_is_the_same_under_any_hash_seed(workspace):
    for seed in range(8):
        world = Worded(seed, workspace)
        workspace.write(f"all/trees/{seed}.yaml", world.tree() | {"id": f"s{seed}", "anchors": ANCHORS})
        workspace.write(f"all/paraphrase_families/{seed}.yaml", {"scenario": f"s{seed}", "wordings": world.texts})
    runs = [process("plan", cwd="all", env={"PYTHONHASHSEED": seed}) for seed in "012"]
    [(output, _)] = {run.communicate(timeout=60) for run in runs}
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert output.count("Conversation s") > 8


@pytest.fixture
def starter(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    start_project(cli)


def test_failing_and_task_keep_what_needs_a_rerun(starter, cli, monkeypatch):
    assert "treeaccept run" in cli("plan", "--failing").stderr
    with serving(lambda request: healthy(request) | ({"intent": "x"} if "got to" in request["user"] else {})) as server:
        monkeypatch.setenv("FORGETFUL", "1")
        cli("drive", "--http", server.url)
    cli("run")

    def families(*options):
        return Counter(conversation["turns"][-1]["family"] for conversation in planned(cli, *options))

    assert families("--failing") == {"colloquial": 1, "pronoun_followup": 1}
    assert families("--task", "orders/orders->status/edge_carryover_gap") == {"pronoun_followup": 1}
    unknown = cli("plan", "--task", "orders/orders->status/edge_carryover")
    assert (unknown.exit_code, "did you mean" in unknown.stderr) == (2, True)


def test_rows_that_no_wording_reaches_are_named(starter, cli):
    file = Path("paraphrase_families/orders.yaml")
    file.write_text(file.read_text().replace("where's {order}", "where's {parcel}"))
    assert "orders->status (colloquial)" in cli("plan").stderr
    file.unlink()
    assert cli("plan").exit_code == 2
