"""Playing "And for Vector?": a node that follows itself with a value from another set of anchors."""

import json
import re

import pytest
from servers import routed_causes

DEBTS = {("Acme", "2020-03-31"): 120, ("Vector", "2020-03-31"): 75, ("Acme", "2020-06-30"): 40}
DEBTS |= {("Vector", "2020-06-30"): 310}
ACME, VECTOR, VECTOR_IN_JUNE = (
    {"company": company, "date": date, "amount": DEBTS[company, date]}
    for company, date in [("Acme", "2020-03-31"), ("Vector", "2020-03-31"), ("Vector", "2020-06-30")]
)
AGAIN = {"canonical": "And for {company}?", "colloquial": "{company}?"}


def write(workspace, anchors, again=AGAIN, **keys):
    debt = {"meaning": "A debt", "fields": ["amount"], "direct_answer": "{amount}", **keys}
    tree = {
        "id": "inventory",
        "primary_path": ["debt", "total"],
        "anchors": anchors,
        "skip_families": ["ui_selected_object"],
        "nodes": {
            "debt": debt | {"role": "root", "again": {"scope": ["date"]}},
            "total": debt | {"role": "critical_child"},
        },
        "edges": [{"from": "debt", "to": "total", "invariants": {"scope": ["company", "date"]}}],
    }
    wordings = {
        "debt": {"canonical": "What did {company} owe on {date}?", "colloquial": "debt of {company}, {date}"},
        "total": {"canonical": "Is that the total?", "colloquial": "that all?"},
    }
    workspace.load(tree, wordings | ({"debt->debt": again} if again else {}))


def assistant(request, forgets=False):
    state = dict(request["history"][-1]["state"]) if request["history"] else {}
    if company := re.search("Acme|Vector", request["user"]):
        state |= {"company": company[0]} | ({"date": "2020-06-30"} if forgets else {})
    if date := re.search(r"2020-\d\d-\d\d", request["user"]):
        state["date"] = date[0]
    amount = DEBTS[state["company"], state["date"]]
    shown = {"answer": f"{state['company']} owed {amount}.", "fields": {"amount": amount}}
    return shown | {"state": state, "evidence": [state | {"amount": amount}]}


def asked_again(cli):
    conversations = json.loads(cli("plan", "--format", "json").stdout)["conversations"]
    return [
        (c["turns"][0]["given"]["company"], c["turns"][-1]["user"])
        for c in conversations
        if c["turns"][-1]["node"] == "debt"
    ]


@pytest.mark.parametrize("anchors", [[ACME, VECTOR], [ACME, VECTOR_IN_JUNE]], ids=["one date", "two dates"])
def test_it_is_played_with_the_other_sets_value(workspace, cli, drive, anchors):
    write(workspace, anchors)
    assert cli("lint").output == "No findings.\n"
    assert asked_again(cli) == [
        ("Acme", "And for Vector?"),
        ("Acme", "Vector?"),
        ("Vector", "And for Acme?"),
        ("Vector", "Acme?"),
    ]
    drive(assistant)
    done = cli("run")
    assert done.exit_code == 0, done.output
    drive(lambda request: assistant(request, forgets=True))
    assert (cli("run").exit_code, routed_causes()) == (1, [("debt->debt", "edge_carryover_gap")])


def test_sets_that_agree_on_what_is_carried_are_preferred(workspace, cli):
    write(workspace, [ACME, VECTOR_IN_JUNE, VECTOR], {"canonical": "And for {company}?"})
    assert asked_again(cli) == [("Acme", "And for Vector?"), ("Vector", "And for Acme?")]


@pytest.mark.parametrize("anchors", [[ACME, VECTOR], {"company": "Acme", "date": "2020-03-31"}], ids=["two", "one"])
def test_a_wording_may_spell_out_the_other_value(workspace, cli, drive, anchors):
    write(workspace, anchors, {"canonical": "And for Vector?"})
    assert asked_again(cli) == [("Acme", "And for Vector?")]
    drive(assistant)
    assert cli("run").exit_code == 0


def test_with_no_wording_of_its_own_it_takes_the_nodes(workspace, cli):
    write(workspace, [ACME, VECTOR_IN_JUNE], again=None)
    assert asked_again(cli)[0] == ("Acme", "What did Vector owe on 2020-03-31?")


def test_a_wording_for_it_that_was_not_played_is_a_gap(workspace, cli, drive):
    write(workspace, [ACME, VECTOR])
    drive(assistant)
    write(workspace, [ACME, VECTOR], AGAIN | {"colloquial": ["{company}?", "same for {company}"]})
    assert (cli("run").exit_code, routed_causes()) == (1, [("debt->debt", "loop_coverage_gap")])


def test_with_one_set_lint_and_plan_say_why_it_cannot_be_played(workspace, cli):
    write(workspace, ACME)
    assert "no second set of `anchors`" in cli("lint").output
    assert ("debt->debt" in cli("plan").stderr, asked_again(cli)) == (True, [])


def test_a_wording_that_changes_what_again_keeps_is_told_so(workspace, cli):
    write(workspace, [ACME, VECTOR_IN_JUNE], {"canonical": "And on {date}?"})
    assert "this wording changes `date`, which `again` keeps" in cli("lint").output


def stuck(request):
    """It takes no notice of the company in "And for Vector?"."""
    return assistant(request | {"user": ""} if request["history"] else request)


@pytest.mark.parametrize("anchors", [[ACME, VECTOR], {"company": "Acme", "date": "2020-03-31"}], ids=["two", "one"])
def test_an_assistant_that_ignores_the_new_value_fails_on_that_step(workspace, cli, drive, anchors):
    write(workspace, anchors, {"canonical": "And for Vector?"})
    drive(stuck)
    assert (cli("run").exit_code, routed_causes()) == (1, [("debt->debt", "semantic_understanding_gap")])


def test_a_value_that_only_the_wording_has_is_what_the_answer_must_say(workspace, cli, drive):
    write(workspace, {"company": "Acme", "date": "2020-03-31"}, {"canonical": "And for Vector?"}, must_say="{company}")
    drive(assistant)
    assert cli("run").exit_code == 0


def test_a_wording_that_names_no_value_is_not_taken_to_ask_for_the_anchor(workspace, cli, drive):
    write(workspace, {"company": "Acme", "date": "2020-03-31"}, {"canonical": "And the other?"}, must_say="{company}")
    drive(lambda request: assistant(request | {"user": request["user"].replace("the other", "Vector")}))
    done = cli("run")
    assert "nothing shows which value" in done.output
    assert (done.exit_code, routed_causes()) == (1, [("debt->debt", "loop_coverage_gap")])
