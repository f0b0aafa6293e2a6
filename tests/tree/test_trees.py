"""Loading trees and wordings: what is read, and what is refused."""

import json
import re

import networkx
import pytest
from support import EDGES, NODES, WORDINGS, healthy, row, tree

import treeaccept

SMALL = """\
id: shop
primary_path: [ask, more]
evidence: false
anchors: {sku: 00123}
nodes:
  ask: {role: root, meaning: First question}
  more: {role: critical_child, meaning: Follow-up}
edges:
  - from: ask
    to: more
    invariants: {scope: [sku]}
"""


def refusal(workspace, tree=None, wordings=None):
    with pytest.raises(treeaccept.InputError) as raised:
        workspace.load(tree, wordings)
    return str(raised.value)


def adding(key, extra):
    expects = tree()
    expects[key] = expects[key] + [extra] if key == "edges" else expects[key] | extra
    return expects


def test_a_tree_is_a_digraph(workspace):
    graph = workspace.load().scenarios["inventory"].graph
    assert isinstance(graph, networkx.DiGraph)
    assert (set(graph), {f"{a}->{b}" for a, b in graph.edges}) == (set(NODES), set(EDGES))


def test_trees_are_found_in_subfolders_as_yaml_or_json(workspace):
    workspace.write("trees/a/b/one.yml", tree(id="one", format=1, title="One"))
    workspace.write("trees/two.json", json.dumps(tree(id="two"), indent="\t"))
    workspace.write("trees/README.md", "# Our trees")
    assert set(workspace.load().scenarios) == {"inventory", "one", "two"}


def test_a_byte_order_mark_and_crlf_are_read(workspace):
    assert set(workspace.load("\ufeff" + SMALL.replace("\n", "\r\n")).scenarios) == {"shop"}


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (tree({"documents->supplier": {"scope": ["date"]}}), ["cycle", "documents", "supplier"]),
        (tree({"aging->aging": {"scope": ["date"]}}), ["cycle", "aging"]),
        (tree(stock={"role": "supporting"}), ["root"]),
        (tree(aging={"role": "root"}), ["root"]),
        (tree(supplier={"role": "supporting"}, documents={"role": "supporting"}), ["critical_child"]),
        (adding("nodes", {"island": {"role": "supporting", "meaning": "Alone"}}), ["island"]),
        (adding("edges", tree()["edges"][0]), ["stock->supplier"]),
        (tree({"stock->suplier": {"scope": ["date"]}}), ["suplier"]),
        (tree(primary_path=None), ["primary_path"]),
        (tree(primary_path=[]), ["primary_path"]),
        (tree(primary_path=["supplier", "documents"]), ["primary_path"]),
        (tree(primary_path=["stock", "documents"]), ["primary_path"]),
        (tree(primary_path=["stock", "nowhere"]), ["primary_path"]),
        (tree({"supplier->documents": dict.fromkeys(EDGES["supplier->documents"])}), ["invariant"]),
        (tree({"stock->supplier": dict.fromkeys(EDGES["stock->supplier"]) | {"scope": []}}), ["invariant"]),
        (tree({"stock->supplier": dict.fromkeys(EDGES["stock->supplier"]) | {"route_family": False}}), ["invariant"]),
        (tree(id=None), ["id"]),
        (tree(aging={"meaning": None}), ["meaning"]),
        (tree(aging={"role": None}), ["role"]),
        (tree(aging={"role": "suporting"}), ["supporting"]),
        (tree(anchor={}), ["anchors"]),
        (tree(aging={"must_sya": ["x"]}), ["must_sya", "must_say"]),
        (tree({"stock->aging": {"scoep": ["date"]}}), ["scoep", "scope"]),
        (tree(documents={"order": {"by": "date", "direction": "down"}}), ["direction"]),
        (tree(evidence="sometimes"), ["evidence"]),
        (tree(nodes=["stock"]), ["nodes"]),
        (tree(skip_families=["canonical"]), ["canonical"]),
        (tree(skip_families=["colloquial"]), ["colloquial"]),
        (tree(format=2), ["format"]),
    ],
)
def test_a_faulty_tree_is_refused(workspace, broken, words):
    message = refusal(workspace, broken)
    assert re.search(r"inventory\.yaml:\d+: ", message)
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("text", "mend"),
    [(f"```yaml\n{SMALL}```\n", "remove the ``` lines"), (SMALL.replace("\n  ask", "\n\task"), "indent with spaces")],
)
def test_what_yaml_cannot_parse_is_told_by_its_cause(workspace, text, mend):
    assert mend in refusal(workspace, text)


def test_one_item_will_do_for_any_list(workspace):
    written = tree(skip_families="ui_selected_object", vary="typos")
    loaded = workspace.load(written).scenarios["inventory"].tree
    assert (loaded.skip_families, loaded.vary) == (("ui_selected_object",), ("typos",))


def test_a_supporting_edge_needs_no_invariant(judge):
    bare = tree()
    del bare["edges"][2]["invariants"]
    assert judge(healthy(), bare).accepted


def test_a_misspelt_key_is_refused_with_its_line_and_the_nearest_key(workspace):
    message = refusal(workspace, SMALL.replace("invariants", "invarients"))
    assert re.search(r"inventory\.yaml:11: .*invarients.*invariants", message)


@pytest.mark.parametrize(
    ("text", "lines"),
    [(SMALL + "evidence: true\n", {"3", "12"}), (SMALL.replace("edges:", "  ask: {role: root}\nedges:"), {"6", "8"})],
)
def test_the_same_key_twice_is_refused_with_both_lines(workspace, text, lines):
    assert lines <= set(re.findall(r"\d+", refusal(workspace, text).split("inventory.yaml", 1)[1]))


def test_two_trees_with_one_id_are_refused(workspace):
    workspace.write("trees/copy.yaml", tree())
    message = refusal(workspace)
    assert "copy.yaml" in message
    assert "inventory.yaml" in message


def test_all_faults_come_at_once(workspace):
    workspace.write("trees/other.yaml", tree(id="other", titel="Other"))
    broken = tree({"stock->nowhere": {}}, aging={"must_sya": ["x"]}, primary_path=["stock", "documents"])
    message = refusal(workspace, broken)
    assert all(word in message for word in ["titel", "nowhere", "must_sya", "primary_path"]), message


@pytest.mark.parametrize(
    ("typed", "mangled"),
    [("no", "False"), ("00123", "123"), ("00123", "83"), ("1.10", "1.1"), ("12:30", "750"), ("2020-03-31", "2020")],
)
def test_scalars_stay_as_typed(workspace, typed, mangled):
    workspace.write(workspace.TREE, SMALL.replace("00123", typed).replace("question}", "q, must_say: ['{sku}']}"))

    def status(said):
        turns = [{"conversation": "c", "node": "ask", "answer": f"It is {said} here."}]
        assert workspace.run(turns=turns).exit_code == 1
        return workspace.matrix()["scenarios"][0]["rows"][0]["status"]

    assert (status(typed), status(mangled)) == ("pass", "fail")


def test_wordings_stay_as_typed(workspace):
    workspace.write(workspace.WORDINGS, "scenario: inventory\nwordings:\n  aging:\n    voice: [yes, no, on]\n")
    result = workspace.judge([{"conversation": text, "user": text} for text in ["yes", "no", "on", "true"]])
    assert row(result, "aging", "voice").samples == 3


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ({"scenario": "inventry", "wordings": WORDINGS}, "inventry"),
        ({"scenario": "inventory", "wordigns": WORDINGS}, "wordings"),
        ({"scenario": "inventory", "wordings": {"suplier": {"canonical": "Who?"}}}, "supplier"),
        ({"scenario": "inventory", "wordings": {"stock->documents": {"canonical": "Papers?"}}}, "stock->documents"),
        ({"scenario": "inventory", "wordings": {"stock": {"canonical": {"text": "Stock?"}}}}, "canonical"),
    ],
)
def test_faulty_wordings_are_refused(workspace, content, word):
    workspace.write(workspace.WORDINGS, content)
    assert re.search(rf"paraphrase_families/inventory\.yaml:\d+: .*{word}", refusal(workspace))
