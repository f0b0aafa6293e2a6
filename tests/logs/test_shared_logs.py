"""Logs that the tools themselves wrote, where they are at hand."""

from pathlib import Path

import pytest
from test_formats import turns_in

REPOSITORY = Path(__file__).parents[2]
LOGS = REPOSITORY.parent / "shared" / "data" / "logs"
pytestmark = pytest.mark.skipif(not LOGS.is_dir(), reason="the sample logs are absent")

TREE = """
id: inventory
primary_path: [stock, supplier, documents]
anchors: {as_of: 2026-03-31, item: Cable-7}
nodes:
  stock: {role: root, meaning: Stock on a date, capability: stock_snapshot, must_say: "{item}"}
  supplier: {role: critical_child, meaning: Its supplier, capability: supplier_provenance, direct_answer: Acme Ltd}
  documents: {role: critical_child, meaning: Its documents, capability: purchase_documents, must_say: "{item}"}
edges:
  - {from: stock, to: supplier, invariants: {selected_object: item, scope: as_of}}
  - {from: supplier, to: documents, invariants: {focus_object: item, scope: as_of}}
"""
SAMPLES = [
    *("promptfoo/*.json", "promptfoo/*.jsonl", "inspect/*", "pydantic-ai/*", "otel/*"),
    *(f"deepeval/{name}.json" for name in ("dataset", "test_run", "latest_test_run")),
    *(f"langchain/*.{way}.json" for way in ("dumpd", "messages_to_dict", "openai", "state")),
]


@pytest.mark.parametrize("settings", ["", "read: {tool_calls: response.metadata.toolCalls}"])
@pytest.mark.parametrize("pattern", SAMPLES)
def test_every_tool_gives_the_same_task_for_a_coder(workspace, pattern, settings):
    workspace.write(workspace.TREE, TREE)
    workspace.write("treeaccept.yaml", settings)
    assert workspace.run(*sorted(LOGS.glob(pattern))).exit_code == 1
    [task] = [task for task in workspace.routing()["tasks"] if task["owner"] == "coder"]
    assert task["id"] == "inventory/supplier->documents/edge_carryover_gap"
    assert "as_of" in task["summary"]


def test_tau_bench_is_read_whole_and_judged(workspace):
    arguments = (LOGS / "tau_bench/airline.jsonl", "--trees", REPOSITORY / "examples" / "airline" / "trees")
    turns = turns_in(*arguments)
    calls = [call for turn in turns for call in turn.get("tool_calls", ())]
    assert (len({turn["conversation"] for turn in turns}), len(turns), len(calls)) == (50, 410, 282)
    assert all("result" in call for call in calls)
    assert workspace.run(*arguments).exit_code == 1
    assert "cancel" in {row["id"] for row in workspace.matrix()["scenarios"][0]["rows"] if row["samples"]}


def test_rasa_logs_are_read_whole(workspace):
    files = sorted((LOGS / "rasa").iterdir())
    (workspace.root / workspace.TREE).unlink()
    assert [len(turns_in(file)) for file in files] == [7, 2, 2]


def test_tau2_results_are_read_with_their_policy(workspace):
    turns = turns_in(LOGS / "tau_bench/retail_tau2.json")
    assert len({turn["conversation"] for turn in turns}) == 40
    assert all(turn.get("system", "").startswith("# Retail") == (turn["turn"] == 1) for turn in turns)


FRAMEWORKS = sorted(LOGS.parent.glob("frameworks/*/*"))
WITHOUT_THE_CALLS = ("langfuse_traces", "sharegpt", "structured_output", "named_output_tool")
LOST_DATE = """
id: inventory
primary_path: [stock, supplier, documents]
nodes:
  stock: {role: root, meaning: Stock on a date, capability: list_stock}
  supplier: {role: critical_child, meaning: Its supplier, capability: find_supplier}
  documents: {role: critical_child, meaning: Its documents, capability: list_documents}
edges:
  - {from: stock, to: supplier, invariants: {scope: date}}
  - {from: supplier, to: documents, invariants: {scope: date}}
"""


@pytest.mark.parametrize("file", FRAMEWORKS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_every_framework_gives_one_conversation_that_has_lost_the_date(workspace, file):
    workspace.write(workspace.TREE, LOST_DATE)
    turns = turns_in(file)
    assert [turn["turn"] for turn in turns] == ([1, 2] if "summarized" in file.name else [1, 2, 3])
    assert turns[-1]["user"] == "Show its documents"
    if file.stem not in WITHOUT_THE_CALLS:
        assert turns[-1]["answer"].startswith("Documents for Oak desk: INV-7.")
        assert all(len(turn.get("tool_calls", "1")) == 1 for turn in turns)
        assert workspace.run(file).exit_code == 1
        lost = [task["id"] for task in workspace.routing()["tasks"] if "carryover" in task["id"]]
        assert lost == ["inventory/supplier->documents/edge_carryover_gap"]
