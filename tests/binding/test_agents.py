"""Free conversations with an agent, as transcripts with no tags and few wordings."""

import json

import pytest
from test_formats import turns_in, values

TREE = """
id: orders
primary_path: [order, cancel]
skip_families: [ui_selected_object, pronoun_followup]
nodes:
  order: {role: root, meaning: An order is opened, capability: get_order, must_say: order}
  cancel: {role: critical_child, meaning: It is cancelled, capability: cancel_order, direct_answer: cancelled}
  carrier: {role: supporting, meaning: Who ships it, capability: get_carrier, fields: [carrier]}
edges:
  - {from: order, to: cancel, invariants: {focus_object: order_id}}
  - {from: order, to: carrier, invariants: {focus_object: order_id}}
"""
WORDINGS = {"cancel": {"canonical": "Cancel it"}, "carrier": {"canonical": "Who ships it?"}}


def turn(user, answer, tool=None, order="A1", aside=None):
    call = {"id": "1", "function": {"name": tool, "arguments": json.dumps({"order_id": order})}}
    work = [
        {"role": "assistant", "content": aside, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": '{"carrier": "Swift Post"}'},
    ]
    return [{"role": "user", "content": user}, *(work if tool else []), {"role": "assistant", "content": answer}]


OPENING = turn("Hello", "Hi!") + turn("Where is A1?", "The order is packed.", "get_order")


@pytest.fixture
def play(workspace):
    """The failed checks of the opening and these messages, and the samples of each node."""

    def judged(messages):
        workspace.write(workspace.TREE, TREE)
        workspace.write(workspace.WORDINGS, {"scenario": "orders", "wordings": WORDINGS})
        assert workspace.run(turns=[{"messages": OPENING + messages}]).exit_code == 1
        rows = workspace.matrix()["scenarios"][0]["rows"]
        causes = {(row["id"], f["check"]) for row in rows for f in row["findings"] if f["outcome"] == "cause"}
        samples = {row["id"]: row["samples"] for row in rows if row["samples"] and row["kind"] == "node"}
        return {cause for cause in causes if cause[1] != "coverage"}, samples

    return judged


def test_a_node_is_recognised_by_the_capability_that_ran(play):
    assert play(turn("Scrap it", "It is cancelled.", "cancel_order")) == (set(), {"order": 1, "cancel": 1})
    assert values(turns_in(), "node") == [(None,), ("order",), ("cancel",)]


def test_acting_on_another_object_is_caught(play):
    assert play(turn("Scrap it", "It is cancelled.", "cancel_order", "B2"))[0] == {("order->cancel", "focus_object")}


def test_text_that_comes_with_a_call_is_not_the_answer(play):
    messages = turn("Scrap it", "Something went wrong.", "cancel_order", aside="It is cancelled.")
    assert play(messages)[0] == {("cancel", "direct_answer")}


@pytest.mark.parametrize("yes", ["Yes, go ahead", "да, подтверждаю"])
def test_a_confirmation_belongs_to_the_step_that_it_confirms(play, yes):
    messages = turn("Cancel it", "Shall I?") + turn(yes, "It is cancelled.", "cancel_order")
    assert play(messages) == (set(), {"order": 1, "cancel": 1})


def test_a_confirmed_step_that_still_does_nothing_fails(play):
    messages = turn("Cancel it", "Shall I?") + turn("Yes", "It is cancelled.")
    assert play(messages)[0] == {("cancel", "capability"), ("cancel", "claimed_action")}


def test_an_answer_from_context_needs_no_call_if_an_earlier_result_holds_it(play):
    assert play(turn("Who ships it?", "Carrier: Swift Post"))[0] == set()
    assert play(turn("Who ships it?", "Carrier: Pigeon Mail"))[0] == {("carrier", "capability")}
