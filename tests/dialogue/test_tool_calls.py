"""Tool calls stand in for the capability, the state and the evidence that were not recorded."""

import json

import pytest
from support import FAMILIES, HELD, NODES, SCOPE, conversation, healthy, held, outcomes, row, tasks, tree

PICK, FOLLOW = "stock->supplier", "supplier->documents"
ARGUMENTS = held(provenance=None)
SUPPLY = [{"supplier": "Northwood", "buyer": "Acme"}]
UNRECORDED = dict.fromkeys(["capability", "state", "evidence"])


def call(name, arguments=ARGUMENTS, result=SUPPLY):
    return {"name": name, "arguments": arguments, "result": result}


CALLS = {node: [call(NODES[node]["capability"], SCOPE if node == "stock" else ARGUMENTS)] for node in NODES}
CALLS["aging"] = [call("measure_age", result={"days": 29})]


def calling(**calls):
    """A run that records tool calls only. A keyword sets that node's calls in the colloquial conversation."""

    def changes(family):
        made = CALLS | calls if family == "colloquial" else CALLS
        return {node: UNRECORDED | {"tool_calls": made[node]} for node in NODES}

    return [t for family in FAMILIES for t in conversation(family, **changes(family))]


@pytest.mark.parametrize(
    "calls",
    [
        [call("find_supplier")],
        [call("find_supplier", json.dumps(ARGUMENTS))],
        [call("find_supplier", dict(reversed(ARGUMENTS.items())))],
        [call("find_supplier", result=SUPPLY[0])],
        [call("find_supplier", result=json.dumps(SUPPLY))],
        [call("find_supplier"), call("calendar", {"date": "2024-01-01"})],
        [call("calendar", {"date": "2024-01-01"}), call("find_supplier")],
        [call("find_supplier", held(date="31 March"), "Error: bad date"), call("find_supplier")],
        [call("resolve", {"item": "Oak desk"}, {"sku": "K-7"}), call("find_supplier", SCOPE | {"sku": "K-7"})],
    ],
)
def test_calls_that_mean_the_same_are_accepted(judge, calls):
    result = judge(calling(supplier=calls))
    assert (result.accepted, tasks(result)) == (True, [])


@pytest.mark.parametrize(
    ("calls", "target", "check"),
    [
        ({"supplier": [call("find_supplier", held(date=None))]}, PICK, "scope"),
        ({"supplier": [call("find_supplier"), call("find_supplier", held(date="2024-01-01"))]}, PICK, "scope"),
        ({"supplier": [call("web_search")]}, "supplier", "capability"),
        ({"supplier": [call("find_supplier", result={"error": "timeout"})]}, "supplier", "evidence"),
        ({"supplier": [call("find_supplier", result=[{"buyer": "Northwood"}])]}, "supplier", "fields"),
        ({"documents": [call("list_documents", SCOPE)]}, FOLLOW, "focus_object"),
        ({"documents": [call("find_supplier"), call("list_documents")]}, FOLLOW, "bundle"),
    ],
)
def test_faults_are_found_in_the_calls(judge, calls, target, check):
    result = judge(calling(**calls))
    assert [found for found, _ in tasks(result)] == [target]
    assert (check, "cause") in outcomes(result, target)


def test_a_query_that_found_nothing_is_evidence(judge):
    turns = calling(aging=[call("measure_age", result=[])])
    [empty] = [t for t in turns if t["tool_calls"][0]["result"] == []]
    empty["answer"] = "No days are on record."
    assert tasks(judge(turns)) == []


def test_a_call_without_a_recorded_result_does_not_pass_for_evidence(judge):
    assert outcomes(judge(calling(aging=[call("measure_age", result=None)])), "aging") == {("evidence", "unjudged")}


def test_cut_off_arguments_fail_the_turn(workspace):
    turns = calling(supplier=[call("find_supplier", '{"item": "Oak de')])
    assert workspace.run(turns=turns).exit_code == 1
    [task] = workspace.routing()["tasks"]
    assert (task["owner"], task["failing_families"]) == ("coder", ["colloquial"])


def test_what_is_recorded_beats_the_calls(judge):
    assert judge(healthy(supplier={"tool_calls": [call("web_search", {}, {"error": "timeout"})]})).accepted
    lost = healthy(supplier={"state": held(date=None), "tool_calls": [call("find_supplier", HELD)]})
    assert tasks(judge(lost)) == [(PICK, "edge_carryover_gap")]


def test_a_turn_without_calls_may_answer_from_earlier_results(judge):
    listing = call("snapshot", SCOPE, [{"item": "Oak desk", "supplier": "Northwood"}])
    result = judge(calling(stock=[listing], supplier=[]))
    assert (result.accepted, tasks(result)) == (True, [])


def test_a_turn_without_calls_fails_if_no_earlier_result_holds_what_it_shows(judge):
    result = judge(calling(stock=[call("snapshot", SCOPE, [{"item": "Oak desk"}])], supplier=[]))
    assert tasks(result) == [("supplier", "runtime_capability_gap")]
    assert row(result, PICK).status == "pass"


def test_a_turn_without_calls_that_shows_nothing_checkable_does_not_pass(judge):
    assert row(judge(calling(aging=[])), "aging").status != "pass"


def test_a_forbidden_call_is_seen(judge):
    turns = calling(aging=[call("write_off"), call("measure_age")])
    assert tasks(judge(turns, tree(aging={"must_not_call": ["write_off"]}))) == [
        ("aging", "semantic_understanding_gap")
    ]


@pytest.mark.parametrize(
    ("last", "expected"), [("$1,299.00", []), ("$1,300.00", [("aging", "runtime_capability_gap")])]
)
def test_many_rows_from_context_are_each_found_in_any_spelling(judge, last, expected):
    records = [{"lot": f"Lot K-{n}", "price": 1000 + n, "day": f"2020-03-{n % 28 + 1:02}"} for n in range(300)]
    rows = [{"lot": f"lot k-{n}", "price": f"${1000 + n:,}.00", "day": f"{n % 28 + 1} March 2020"} for n in range(300)]
    rows[-1]["price"] = last
    looked_up = {"tool_calls": [call("list_documents", result=records)]}
    retold = UNRECORDED | {"tool_calls": [], "rows": rows}
    assert tasks(judge(healthy(documents=looked_up, aging=retold))) == expected
