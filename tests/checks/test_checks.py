"""Each check alone: what passes it, what fails it, and what leaves it unjudged."""

import pytest
from support import SCOPE, conversation, everywhere, healthy, held, outcomes, row, tasks, tree, turn

PICK, FOLLOW, ASIDE = "stock->supplier", "supplier->documents", "stock->aging"
TRACE = 'Oak desk\nTraceback (most recent call last):\n  File "app.py", line 3, in ask\nKeyError: 7'
SEMANTIC, RUNTIME, UTILITY = "semantic_understanding_gap", "runtime_capability_gap", "business_utility_gap"
CARRYOVER = "edge_carryover_gap"


def dated(*values):
    return {"rows": [{"date": value} for value in values]}


def assert_one_cause(result, target, check, defect_class):
    assert tasks(result) == [(target, defect_class)]
    assert (check, "cause") in outcomes(result, target)
    found = row(result, target)
    assert (found.status, found.defect_class, found.caused_by) == ("fail", defect_class, None)


@pytest.mark.parametrize(
    ("node", "changes", "target", "check", "defect_class"),
    [
        ("stock", {"answer": "Pine shelf is in stock.", "rows": []}, PICK, "anchor", "domain_anchor_gap"),
        ("supplier", {"error": "I cannot do this"}, "supplier", "error", RUNTIME),
        ("supplier", {"state": held(item="Pine shelf")}, PICK, "selected_object", CARRYOVER),
        ("documents", {"state": held(item=None)}, FOLLOW, "focus_object", "object_memory_gap"),
        ("documents", {"state": held(item="Pine shelf")}, FOLLOW, "focus_object", "object_memory_gap"),
        ("supplier", {"intent": "stock_on_date"}, PICK, "action", "followup_action_resolution_gap"),
        ("documents", {"intent": "sale_trace"}, FOLLOW, "action", "followup_action_resolution_gap"),
        ("stock", {"intent": "small_talk"}, "stock", "intent", SEMANTIC),
        ("aging", {"intent": "small_talk"}, "aging", "intent", SEMANTIC),
        ("stock", {"state": {**SCOPE, "date": "2024-01-01"}}, "stock", "given", SEMANTIC),
        ("supplier", {"state": held(date=None)}, PICK, "scope", CARRYOVER),
        ("supplier", {"state": held(date="")}, PICK, "scope", CARRYOVER),
        ("supplier", {"state": {**held(), "date": None}}, PICK, "scope", CARRYOVER),
        ("supplier", {"state": held(warehouse="Hilltop")}, PICK, "scope", CARRYOVER),
        ("aging", {"state": {}}, ASIDE, "scope", CARRYOVER),
        ("supplier", {"route_family": "sales"}, PICK, "route_family", CARRYOVER),
        ("documents", {"state": held(provenance=None)}, FOLLOW, "bundle", "bundle_reuse_gap"),
        ("documents", {"capability": ["find_supplier", "list_documents"]}, FOLLOW, "bundle", "bundle_reuse_gap"),
        ("supplier", {"capability": "web_search"}, "supplier", "capability", RUNTIME),
        ("supplier", {"capability": []}, "supplier", "capability", RUNTIME),
        ("supplier", {"heuristic": True}, "supplier", "evidence", RUNTIME),
        ("supplier", {"evidence": []}, "supplier", "evidence", RUNTIME),
        ("supplier", {"answer_shape": "item_list"}, "supplier", "answer_shape", "answer_shape_mismatch"),
        ("supplier", {"fields": {"supplier": "Acme"}}, "supplier", "fields", "field_mapping_gap"),
        ("supplier", {"fields": {"supplier": "Nobody"}}, "supplier", "fields", "field_mapping_gap"),
        ("supplier", {"fields": {}}, "supplier", "fields", "field_mapping_gap"),
        ("documents", dated("2020-01-15", "2020-03-02"), "documents", "order", "ordering_semantics_mismatch"),
        ("documents", dated("31.01.2020", "01.03.2020"), "documents", "order", "ordering_semantics_mismatch"),
        ("documents", dated(10, 2, 9), "documents", "order", "ordering_semantics_mismatch"),
        ("supplier", {"answer": "I found a record. It was Northwood."}, "supplier", "direct_answer", UTILITY),
        ("documents", {"answer": ""}, "documents", "usefulness", UTILITY),
        ("documents", {"answer": TRACE}, "documents", "usefulness", UTILITY),
        ("documents", {"answer": '[{"item": "Oak desk"}]'}, "documents", "usefulness", UTILITY),
        ("documents", {"answer": "Two invoices."}, "documents", "usefulness", UTILITY),
        ("documents", {"review": {"useful": False, "reason": "no sums"}}, "documents", "usefulness", UTILITY),
    ],
)
def test_a_fault_is_named(judge, node, changes, target, check, defect_class):
    assert_one_cause(judge(healthy(**{node: changes})), target, check, defect_class)


@pytest.mark.parametrize(
    ("node", "changes"),
    [
        ("stock", {"answer": "Two things are in stock."}),  # the picked item is in the rows only
        ("stock", {"rows": None}),  # and here in the answer only
        ("supplier", {"capability": ["log", "find_supplier"]}),
        ("supplier", {"heuristic": False, "review": {"useful": True}, "latency_ms": 12}),
        ("supplier", {"error": ""}),
        ("supplier", {"answer": "Sure! It came from **Northwood**."}),
        ("supplier", {"evidence": [{"supplier": "Ferrum"}, {"supplier": "NORTHWOOD"}]}),
        ("supplier", {"state": held(date="31.03.2020", warehouse=" RIVERSIDE ")}),
        ("supplier", {"state": held(date="2020-03-31T23:59:59", item={"id": 7, "name": "Oak desk"})}),
        ("documents", {"evidence": [{"query": "invoices", "found": 0}]}),
        ("documents", dated("01.03.2020", "31.01.2020", "31.12.2019")),
        ("documents", dated(10, 9, 9, 2.5)),
        ("documents", dated("10", "9")),
    ],
)
def test_a_harmless_difference_passes(judge, node, changes):
    result = judge(healthy(**{node: changes}))
    assert (result.accepted, tasks(result)) == (True, [])


@pytest.mark.parametrize(
    ("expects", "bad", "check", "defect_class"),
    [
        ({"intent": ["age", "stock_aging"]}, {"intent": "other"}, "intent", SEMANTIC),
        ({"intent": None}, {"capability": "web_search"}, "intent", SEMANTIC),
        ({"intent": None}, {"capability": []}, "capability", RUNTIME),
        ({"must_not_call": ["write_off"]}, {"capability": ["measure_age", "write_off"]}, "intent", SEMANTIC),
        ({"capability": ["age_v2", "measure_age"]}, {"capability": "other"}, "capability", RUNTIME),
        ({"answer_shape": ["table", "age"]}, {"answer_shape": "other"}, "answer_shape", "answer_shape_mismatch"),
        ({"direct_answer": ["a month", "29"]}, {"answer": "For many days."}, "direct_answer", UTILITY),
        ({"must_say": ["days", "lain"]}, {"answer": "29 days."}, "usefulness", UTILITY),
        ({"must_not_say": ["sorry", "maybe"]}, {"answer": "Maybe 29 days."}, "usefulness", UTILITY),
        ({"evidence": False}, {"heuristic": True}, "evidence", RUNTIME),
    ],
)
def test_node_keys(judge, expects, bad, check, defect_class):
    assert tasks(judge(healthy(), tree(aging=expects))) == []
    assert_one_cause(judge(healthy(aging=bad)), "aging", check, defect_class)


@pytest.mark.parametrize(
    ("invariants", "good", "bad", "check"),
    [
        ({"scope_if_set": ["date", "organization"]}, {}, {"state": held(date=None)}, "scope_if_set"),
        ({"cleared": ["date"]}, {"state": held(date=None)}, {}, "cleared"),
        ({"cleared": ["date"]}, {"state": held(date="2024-01-01")}, {}, "cleared"),
        ({"route_family": "analytics"}, {"route_family": "analytics"}, {}, "route_family"),
        ({"answer_mentions": ["{warehouse}"]}, {"answer": "29 days at Riverside."}, {}, "answer_mentions"),
    ],
)
def test_invariants(judge, invariants, good, bad, check):
    run = everywhere(aging=good)
    assert tasks(judge(run, tree({ASIDE: invariants}))) == []
    broken = [t for t in run if t["conversation"] != "colloquial"] + conversation(aging=bad)
    assert_one_cause(judge(broken), ASIDE, check, CARRYOVER)


@pytest.mark.parametrize("waived", [tree(evidence=False), tree(documents={"evidence": False})])
@pytest.mark.parametrize("evidence", [[], None])
def test_evidence_can_be_waived(judge, waived, evidence):
    assert judge(everywhere(documents={"evidence": evidence}), waived).accepted


def test_ascending_order(judge):
    ascending = tree(documents={"order": {"by": "date", "direction": "asc"}})
    assert judge(everywhere(documents=dated(2, 9, 10)), ascending).accepted
    assert tasks(judge(healthy())) == [("documents", "ordering_semantics_mismatch")]


def test_a_fields_map_compares_values(judge):
    expects = tree(supplier={"fields": {"supplier": "Northwood", "item": "{item}"}})
    shows = {"supplier": "Northwood", "item": "Oak desk"}
    assert judge(everywhere(supplier={"fields": shows}), expects).accepted
    wrong = everywhere(supplier={"fields": {**shows, "item": "Pine shelf"}})
    assert tasks(judge(wrong)) == [("supplier", "field_mapping_gap")]


def test_a_fields_map_is_never_filled_from_the_turn_that_it_judges(judge):
    result = judge(healthy(), tree(supplier={"fields": {"supplier": "{supplier}"}}))
    assert outcomes(result, "supplier") == {("fields", "unjudged")}


def test_a_name_is_filled_from_the_conversation_before_the_anchors(judge):
    assert judge(healthy(), tree(anchors={"item": "Pine shelf"})).accepted


def test_a_name_is_filled_from_the_anchors_before_the_turn(judge):
    assert tasks(judge(healthy(), tree(anchors={"supplier": "Ferrum"}))) == [("supplier", UTILITY)]


def test_a_name_is_filled_from_the_state_at_last(judge):
    expects = tree(aging={"must_say": ["{provenance}"]})
    assert tasks(judge(everywhere(aging={"answer": "batch-7 is old."}), expects)) == []
    assert tasks(judge(healthy())) == [("aging", UTILITY)]


@pytest.mark.parametrize(
    ("anchors", "holds", "accepted"),
    [
        ({"item": "Oak desk"}, "Oak desk", True),
        ({"item": "Oak desk"}, "Pine shelf", False),
        (None, "Pine shelf", True),
        (None, "Brass lamp", False),
    ],
)
def test_with_nothing_given_the_selection_is_the_anchor_else_anything_shown(judge, anchors, holds, accepted):
    turns = healthy(supplier={"user": "who sold us the first one", "given": {}, "state": held(item=holds)})
    assert (row(judge(turns, tree(anchors=anchors)), PICK).status == "pass") is accepted


def test_the_bundle_allows_a_capability_that_the_node_expects(judge):
    turns = everywhere(documents={"capability": "find_supplier"})
    assert judge(turns, tree(documents={"capability": "find_supplier"})).accepted


@pytest.mark.parametrize(
    ("node", "key", "target", "check"),
    [
        ("stock", "intent", "stock", "intent"),
        ("supplier", "capability", "supplier", "capability"),
        ("supplier", "answer_shape", "supplier", "answer_shape"),
        ("supplier", "evidence", "supplier", "evidence"),
        ("supplier", "answer", "supplier", "direct_answer"),
        ("supplier", "route_family", PICK, "route_family"),
        ("documents", "state", FOLLOW, "focus_object"),
        ("documents", "state", FOLLOW, "scope"),
        ("documents", "rows", "documents", "order"),
        ("documents", "answer", "documents", "usefulness"),
    ],
)
def test_what_was_not_recorded_is_unjudged(judge, node, key, target, check):
    result = judge(healthy(**{node: {key: None}}))
    assert (check, "unjudged") in outcomes(result, target)
    assert (row(result, target).status, row(result, target).defect_class) == ("partial", "loop_coverage_gap")
    assert [defect_class for _, defect_class in tasks(result)] == ["loop_coverage_gap"]
    assert not result.accepted


@pytest.mark.parametrize(
    ("expects", "changes", "target", "check"),
    [
        (tree(documents={"must_say": ["{colour}"]}), {}, "documents", "usefulness"),
        (tree(supplier={"direct_answer": "{colour}"}), {}, "supplier", "direct_answer"),
        (tree({PICK: {"scope": ["organization"]}}), {}, PICK, "scope"),
        (tree({FOLLOW: {"bundle": "contract"}}), {}, FOLLOW, "bundle"),
        (tree(documents={"must_say": None}), {}, "documents", "usefulness"),
        (tree(documents={"must_say": None, "must_not_say": ["sorry"]}), {}, "documents", "usefulness"),
        (tree(documents={"must_say": None, "must_not_say": ["sorry"]}), {"answer": None}, "documents", "usefulness"),
        (tree(), dated("2020-01-15"), "documents", "order"),
        (tree(), dated("2020-01-15", "15.01.2020"), "documents", "order"),
        (tree(), {"given": {"date": "2021-01-01"}, "state": held(date="2021-01-01")}, FOLLOW, "scope"),
    ],
)
def test_what_was_not_put_to_the_test_is_unjudged(judge, expects, changes, target, check):
    result = judge(healthy(documents=changes), expects)
    assert outcomes(result, target) == {(check, "unjudged")}
    assert tasks(result) == [(target, "loop_coverage_gap")]
    assert not result.accepted


def test_a_review_is_something_to_go_on(judge):
    assert judge(everywhere(documents={"review": {"useful": True}}), tree(documents={"must_say": None})).accepted


def test_one_sample_is_enough_to_put_the_order_to_the_test(judge):
    one_row = conversation(name="short", documents=dated("2020-01-15"))
    assert judge(healthy() + one_row).accepted


@pytest.mark.parametrize("invariant", ["scope_if_set", "cleared"])
def test_optional_invariants_need_no_value(judge, invariant):
    assert judge(healthy(), tree({PICK: {invariant: ["organization"]}})).accepted


def test_a_pronoun_followup_must_not_name_the_object(judge):
    named = [t | {"user": "and the Oak desk documents?"} if t["family"] == "pronoun_followup" else t for t in healthy()]
    result = judge(named)
    assert ("wording", "unjudged") in outcomes(result, FOLLOW, "pronoun_followup")
    assert {defect_class for _, defect_class in tasks(result)} == {"loop_coverage_gap"}
    assert not result.accepted


def test_one_phrasing_under_two_labels_counts_for_the_earlier_one(judge):
    result = judge(healthy(stock={"user": healthy()[0]["user"]}))
    assert outcomes(result, "stock") == {("wording", "unjudged")}
    assert row(result, "stock", "canonical").status == "pass"
    assert tasks(result) == [("stock", "loop_coverage_gap")]


def test_one_phrasing_of_its_own_is_enough_for_a_family(judge):
    repeated = turn("stock", user=healthy()[0]["user"])
    assert judge([*healthy(), repeated]).accepted


def test_a_lost_value_that_stands_under_a_longer_name_points_to_the_aliases(judge):
    turns = healthy()
    for one in (one for one in turns if one["node"] == "supplier"):
        one["state"] = {f"{slot}_name" if slot == "item" else slot: value for slot, value in one["state"].items()}
    [task] = judge(turns).tasks
    assert "if item_name is the same slot, add it to the aliases of item" in str(task)
