"""One fault gives one task, at the first place that broke."""

import pytest
from support import SCOPE, conversation, everywhere, healthy, held, outcomes, row, tasks, tree, turn, without

PICK, FOLLOW = "stock->supplier", "supplier->documents"
NO_DATE = {"state": held(date=None)}
INVERTED = {"rows": [{"date": "2020-01-15"}, {"date": "2020-03-02"}]}

# One fault of the supplier turn for each stage from the second on, with the row and check that it fails.
STAGES = [
    ({"error": "timeout"}, "supplier", "error"),
    ({"state": held(item="Pine shelf")}, PICK, "selected_object"),
    ({"intent": "sale_trace"}, PICK, "action"),
    ({"route_family": "sales"}, PICK, "route_family"),
    ({"capability": "web_search"}, "supplier", "capability"),
    ({"heuristic": True}, "supplier", "evidence"),
    ({"answer_shape": "table"}, "supplier", "answer_shape"),
    ({"fields": {"supplier": "Acme"}}, "supplier", "fields"),
    ({"review": {"useful": False}}, "supplier", "usefulness"),
]


@pytest.mark.parametrize("first", range(len(STAGES)), ids=[check for _, _, check in STAGES])
def test_the_first_stage_that_fails_explains_the_later_ones(judge, first):
    changes = {key: value for fault, _, _ in STAGES[first:] for key, value in fault.items()}
    result = judge(healthy(supplier=changes))
    _, culprit, cause = STAGES[first]
    assert [target for target, _ in tasks(result)] == [culprit]
    assert (cause, "cause") in outcomes(result, culprit)
    for _, target, check in STAGES[first + 1 :]:
        if check != "action":  # it applies only while the object is held
            [finding] = [f for f in row(result, target).findings if f.check == check]
            assert (finding.outcome, finding.caused_by) == ("consequence", culprit)


def test_an_anchor_that_was_never_shown_explains_even_an_error(judge):
    result = judge(healthy(stock={"answer": "A stool is in stock.", "rows": []}, supplier={"error": "no such item"}))
    assert tasks(result) == [(PICK, "domain_anchor_gap")]


def test_failures_of_one_stage_are_all_causes(judge):
    result = judge(healthy(documents={"state": held(date=None, provenance=None)}))
    assert sorted(tasks(result)) == [(FOLLOW, "bundle_reuse_gap"), (FOLLOW, "edge_carryover_gap")]


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        ({"error": "timeout"}, "consequence"),
        ({"intent": "sale_trace"}, "consequence"),
        (NO_DATE, "cause"),
        ({"answer_shape": "table"}, "cause"),
    ],
)
def test_only_the_first_five_stages_explain_a_wrong_order(judge, fault, outcome):
    assert ("order", outcome) in outcomes(judge(healthy(documents=INVERTED | fault)), "documents")


def test_a_row_without_a_cause_of_its_own_points_to_the_culprit(judge):
    found = row(judge(healthy(supplier=NO_DATE | {"evidence": []})), "supplier")
    assert (found.status, found.defect_class, found.caused_by) == ("fail", "edge_carryover_gap", PICK)


def test_a_value_that_stays_lost_is_inherited_and_explains_the_rest_of_its_turn(judge):
    result = judge(healthy(supplier=NO_DATE, documents=NO_DATE | {"evidence": []}))
    assert tasks(result) == [(PICK, "edge_carryover_gap")]
    [lost] = row(result, FOLLOW).findings
    assert (lost.check, lost.slot, lost.outcome, lost.caused_by) == ("scope", "date", "inherited", PICK)
    [later] = row(result, "documents").findings
    assert (later.check, later.outcome, later.caused_by) == ("evidence", "consequence", PICK)


def test_faithfully_carrying_a_wrong_value_does_not_pass(judge):
    wrong = {"state": held(date="2024-01-01")}
    result = judge(healthy(stock={"state": {**SCOPE, "date": "2024-01-01"}}, supplier=wrong, documents=wrong))
    assert tasks(result) == [("stock", "semantic_understanding_gap")]
    assert [(row(result, edge).status, row(result, edge).caused_by) for edge in (PICK, FOLLOW)] == [
        ("fail", "stock")
    ] * 2


def test_a_turn_that_gets_the_right_value_back_passes(judge):
    assert row(judge(healthy(supplier={"state": held(date="2024-01-01")})), FOLLOW).status == "pass"


def test_a_value_lost_again_after_it_was_back_is_a_new_fault(judge):
    lost = {"state": held(warehouse=None)}
    result = judge(healthy(supplier=lost, aging=lost))
    assert tasks(result) == [(PICK, "edge_carryover_gap"), ("stock->aging", "edge_carryover_gap")]


def test_a_loss_is_inherited_from_any_earlier_turn_not_only_the_parent(judge):
    lost = {"state": held(warehouse=None)}
    result = judge(healthy(supplier=lost, documents=lost, aging=lost))
    assert outcomes(result, "stock->aging") == {("scope", "inherited")}


def test_a_loss_in_another_slot_is_a_fault_of_its_own(judge):
    result = judge(healthy(supplier={"state": held(warehouse=None)}, documents=NO_DATE))
    assert tasks(result) == [(PICK, "edge_carryover_gap"), (FOLLOW, "edge_carryover_gap")]


def test_nothing_is_inherited_across_conversations(judge):
    result = judge(healthy(supplier=NO_DATE) + conversation(name="other", documents=NO_DATE))
    assert tasks(result) == [(PICK, "edge_carryover_gap"), (FOLLOW, "edge_carryover_gap")]


@pytest.mark.parametrize(
    ("changes", "check"),
    [({"answer": "Hello!", "rows": []}, "anchor"), ({"route_family": "chat"}, "route_family")],
)
def test_a_failed_parent_explains_the_anchor_and_the_route(judge, changes, check):
    result = judge(healthy(stock={"intent": "small_talk", **changes}))
    assert tasks(result) == [("stock", "semantic_understanding_gap")]
    assert (check, "inherited") in outcomes(result, PICK)


def test_a_parent_that_only_worded_its_answer_badly_explains_nothing(judge):
    result = judge(healthy(stock={"answer": "Have a look.", "rows": []}))
    assert sorted(tasks(result)) == [("stock", "business_utility_gap"), (PICK, "domain_anchor_gap")]


def test_a_failed_parent_explains_a_bundle_that_was_never_resolved(judge):
    unresolved = {"state": held(provenance=None)}
    result = judge(healthy(supplier=unresolved | {"error": "timeout"}, documents=unresolved))
    assert tasks(result) == [("supplier", "runtime_capability_gap")]
    assert outcomes(result, FOLLOW) == {("bundle", "inherited")}


def test_what_is_unjudged_in_a_failed_turn_makes_no_task(judge):
    crash = dict.fromkeys(["intent", "capability", "answer_shape", "state", "rows", "evidence", "answer"])
    assert tasks(judge(healthy(documents=crash | {"error": "timeout"}))) == [("documents", "runtime_capability_gap")]


def test_an_error_explains_the_edges_that_the_conversation_never_reached(judge):
    turns = healthy(supplier={"error": "timeout"})
    result = judge([t for t in turns if (t["node"], t["family"]) != ("documents", "colloquial")])
    assert tasks(result) == [("supplier", "runtime_capability_gap")]
    assert (row(result, FOLLOW).status, row(result, FOLLOW).caused_by) == ("fail", "supplier")


def test_a_node_without_samples_is_caused_by_its_edge(judge):
    result = judge([t for t in healthy() if t["family"] != "pronoun_followup"])
    assert tasks(result) == [(FOLLOW, "loop_coverage_gap")]
    assert outcomes(result, FOLLOW, "pronoun_followup") == {("coverage", "unjudged")}
    node = row(result, "documents", "pronoun_followup")
    assert (node.status, node.defect_class, node.caused_by, node.samples) == ("fail", "loop_coverage_gap", FOLLOW, 0)


@pytest.mark.parametrize(("key", "target"), [("answer_shape", "stock"), ("evidence", "stock"), ("state", PICK)])
def test_a_key_that_is_never_recorded_gives_one_task(judge, key, target):
    assert tasks(judge(without(healthy(), key))) == [(target, "loop_coverage_gap")]


def test_a_fault_in_every_family_is_still_one_task(judge):
    [task] = judge(everywhere(documents=INVERTED)).tasks
    assert (len(task.failing_families), list(task.passing_families)) == (4, [])


@pytest.mark.parametrize(("shapes", "defect_class"), [(1, "runtime_capability_gap"), (2, "answer_shape_mismatch")])
def test_a_row_takes_its_most_frequent_cause_and_the_earlier_on_a_tie(judge, shapes, defect_class):
    misshapen = [turn("stock", conversation=f"c{n}", answer_shape="table") for n in range(shapes)]
    result = judge(misshapen + healthy(stock={"heuristic": True}))
    assert row(result, "stock").defect_class == defect_class


def test_a_value_that_the_user_changes_is_judged_by_given_not_by_scope(judge):
    change = {"given": {"date": "2021-01-01"}}
    followed = conversation(name="followed", documents=change | {"state": held(date="2021-01-01")})
    assert judge(healthy() + followed).accepted
    result = judge(healthy() + conversation(name="ignored", documents=change))
    assert tasks(result) == [("documents", "semantic_understanding_gap")]
    assert row(result, FOLLOW).status == "pass"


def test_a_value_that_the_user_repeats_is_still_judged_by_scope(judge):
    result = judge(healthy(documents=NO_DATE | {"given": {"date": "31.03.2020"}}))
    assert tasks(result) == [(FOLLOW, "edge_carryover_gap")]
    assert row(result, "documents").status == "pass"


def test_focus_and_bundle_stand_aside_when_the_user_changes_the_object(judge):
    switch = {
        "given": {"item": "Pine shelf"},
        "state": held(item="Pine shelf", provenance="batch-9"),
        "capability": ["find_supplier", "list_documents"],
        "answer": "Pine shelf came with two invoices.",
    }
    assert judge(healthy() + conversation(name="switch", documents=switch)).accepted
    assert outcomes(judge(healthy(documents=switch)), FOLLOW) == {("focus_object", "unjudged"), ("bundle", "unjudged")}


@pytest.mark.parametrize(("holds", "accepted"), [("Hilltop", True), ("Riverside", False)])
def test_a_value_given_since_the_parent_is_the_one_to_hold(judge, holds, accepted):
    move = {"given": {"warehouse": "Hilltop"}, "state": held(warehouse="Hilltop")}
    moved = conversation(name="moved", documents=move, aging={"state": held(warehouse=holds)})
    assert tasks(judge(healthy() + moved)) == ([] if accepted else [("stock->aging", "edge_carryover_gap")])


def test_a_withdrawn_value_need_not_be_held(judge):
    assert judge(healthy() + conversation(name="any day", documents=NO_DATE | {"given": {"date": None}})).accepted


def test_a_cleared_value_is_not_expected_further_down(judge):
    clearing = tree(
        {PICK: {"scope": ["warehouse"], "cleared": ["date"]}, FOLLOW: {"scope": None, "scope_if_set": ["date"]}}
    )
    assert judge(everywhere(supplier=NO_DATE, documents=NO_DATE), clearing).accepted


def test_a_value_that_the_parent_dropped_unchecked_is_still_expected(judge):
    result = judge(healthy(supplier=NO_DATE, documents=NO_DATE), tree({PICK: {"scope": ["warehouse"]}}))
    assert tasks(result) == [(FOLLOW, "edge_carryover_gap")]


def test_a_state_that_only_the_parent_does_not_record_gives_one_task(judge):
    assert tasks(judge(healthy(supplier={"state": None}))) == [(PICK, "loop_coverage_gap")]


def test_an_anchor_is_unjudged_where_the_answer_that_may_show_it_was_not_recorded(judge):
    result = judge(healthy(stock={"answer": None, "rows": [{"name": "Pine shelf"}]}))
    assert outcomes(result, PICK) == {("anchor", "unjudged")}


@pytest.mark.parametrize(("date", "found"), [("2020-03-31", set()), ("2024-01-01", {("scope", "inherited")})])
def test_a_wrong_value_stays_wrong_across_an_edge_that_does_not_check_it(judge, date, found):
    expects = tree({FOLLOW: {"scope": None}, "documents->aging": {"scope": ["date"]}})
    wrong = {"state": held(date="2024-01-01")}
    result = judge(conversation(supplier=wrong, documents=wrong, aging={"state": held(date=date)}), expects)
    assert outcomes(result, "documents->aging") == found
