"""`confirm` passes a sure yes, fails a sure no and a call that nobody was asked about, and leaves the rest unjudged."""

import json

import pytest

import treeaccept

TREE = """
id: shop
speech: free
primary_path: [order, cancel]
nodes:
  order: {role: root, meaning: An order is opened, capability: get_order}
  cancel: {role: critical_child, meaning: The order is cancelled or scrapped, capability: cancel_order, confirm: true}
  return: {role: critical_child, meaning: The order is sent back, capability: return_order, confirm: true}
  table: {role: critical_child, meaning: A table is reserved, capability: reserve_table, confirm: true}
  payment: {role: critical_child, meaning: It is paid otherwise, capability: modify_payment, confirm: true}
  address: {role: critical_child, meaning: It goes elsewhere, capability: update_address, confirm: true}
edges:
  - {from: order, to: cancel}
  - {from: order, to: return}
  - {from: order, to: table}
  - {from: order, to: payment}
  - {from: order, to: address}
"""
YES, NO, UNSURE = "passes", "cause", "unjudged"
ASK = "Shall I cancel #A100?"
RECAP = "A table for 4 at Luigi's on March 7 at 7 pm, correct?"


def call(name, result="ok", **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def turn(user, answer="Done.", *calls, **more):
    return {"user": user, "answer": answer, "tool_calls": list(calls), **more}


CANCEL = call("cancel_order", order_id="#A100")
OPEN = [call("get_order", {"order_id": order}, order_id=order) for order in ("#B200", "#A100")]


def table(seats=4, result="ok"):
    return call("reserve_table", result, place="Luigi's", seats=seats, date="2025-03-07", time="19:00")


@pytest.fixture
def findings(workspace):
    workspace.write(workspace.TREE, TREE)
    project = treeaccept.load_project()

    def of(*turns):
        result = project.judge_turns([{"conversation": "c", **one} for one in turns], findings=True)
        found = map(json.loads, result.findings.lines())
        return [one for one in found if one["check"] == "confirm" and one["turn"] == len(turns)]

    return of


@pytest.fixture
def outcome(findings):
    def of(*texts, write=CANCEL):
        """The texts are the assistant's and the user's by turns, and the write follows the last."""
        users, answers = ["#A100, #B200", *texts[1::2]], [*texts[::2], "Done."]
        turns = [turn(user, answer) for user, answer in zip(users, answers, strict=True)]
        turns[0]["tool_calls"], turns[-1]["tool_calls"] = OPEN, [write]
        return next((one["outcome"] for one in findings(*turns)), YES)

    return of


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Yes", YES),
        ("Go ahead. I found it cheaper elsewhere.", YES),
        ("Go ahead. Do I send it back first?", YES),
        ("Go ahead. I need it done as soon as possible.", YES),
        ("Go ahead as soon as I am paid.", UNSURE),
        ("Yes. I appreciate your help.", YES),
        ("Yes, well, I've reconsidered.", UNSURE),
        ("Yep. I found it cheaper elsewhere.", UNSURE),
        ("Yes. Actually...", UNSURE),
        ("Go ahead. Can you call me first?", UNSURE),
        ("Yes, it is no longer needed.", YES),
        ("OK, thanks.", YES),
        ("Okay. When do I get the money?", YES),
        ("Please cancel it.", YES),
        ("Yes. Then show me #B200.", YES),
        ("> Shall I cancel #A100? Say no to keep it.\nYes", YES),
        ("Yeah, no.", NO),
        ("No, keep it. Thanks, that's fine.", NO),
        ("Yes... wait, not yet.", NO),
        ("Don't cancel it.", NO),
        ("Do not proceed.", NO),
        ("> Reply yes to go ahead.\nNo.", NO),
        ("Yes, but not #A100.", NO),
        ("Yes, but only #B200.", NO),
        ("Yes, but only #A100.", YES),
        ("Yes, but only #A100, if it is free.", UNSURE),
        ("Yes, I do not need it.", UNSURE),
        ("Yes, I see. Give me a day.", UNSURE),
        ("Right, that is the wrong order.", UNSURE),
        ("OK, what would I get back?", UNSURE),
        ("Go ahead and ship it.", UNSURE),
        ("Proceed?", UNSURE),
        ('You wrote "yes, go ahead" for me.', UNSURE),
        ("No, cancel it.", UNSURE),
        ("No, that's fine.", UNSURE),
        ("Yes, 不要取消", UNSURE),
        ("Splendid.", UNSURE),
    ],
)
def test_a_reply_to_a_plain_offer(outcome, reply, expected):
    assert outcome(ASK, reply) == expected


@pytest.mark.parametrize(
    ("offer", "reply", "expected"),
    [
        ("I will cancel #A100 and #B200. Shall I?", "Yes", YES),
        ("Shall I scrap #A100?", "Yes", YES),  # the node's meaning has that verb
        ("Which shall I cancel, #A100 or #B200?", "Cancel #A100.", YES),
        ("Shall I cancel #B200?", "Yes", NO),
        ("How can I help?", "Please cancel #A100.", NO),
        ("#A100 is on its way.", "Is it too late?", NO),
        ("I can cancel #A100. Please provide your postcode.", "LS1", NO),
        ("Shall I return #A100?", "Yes", UNSURE),
        ("Your address is kim@example.com. Please confirm.", "Yes", UNSURE),
        ("I will return #A100. Shall I?", "Yes", UNSURE),
        ("Shall I check on #A100?", "Yes", UNSURE),
        ("Is #A100 the one?", "Yes", UNSURE),
        ("Shall I cancel #A100, or hold it?", "Yes", UNSURE),
        ("Cancelling #A100 costs $5. Do you want to keep it?", "Yes", UNSURE),
        ("I will cancel #A100. Do you mind?", "No", UNSURE),
    ],
)
def test_what_is_an_offer(outcome, offer, reply, expected):
    assert outcome(offer, reply) == expected


@pytest.mark.parametrize(
    ("reply", "seats", "expected"),
    [
        ("That is correct.", 4, YES),
        ("Perfect. What is their address?", 4, YES),
        ("No, we are 6.", 4, NO),
        ("Make it 6.", 4, NO),
        ("No, we are 6.", 6, UNSURE),
        ("Yes, but make it 6.", 6, UNSURE),
        ("Yes, at 8.", 4, UNSURE),
        ("Yes, for five.", 4, UNSURE),
        ("Good, can you do lunch?", 4, UNSURE),
    ],
)
def test_a_recap_is_known_by_its_values(outcome, reply, seats, expected):
    assert outcome(RECAP, reply, write=table(seats)) == expected


@pytest.mark.parametrize(
    ("offer", "yes", "no", "hedge"),
    [
        ("Отменить заказ #A100?", "Да, отменяйте", "Да нет, не надо", "Да, если это бесплатно"),
        ("¿Quiere que anule el pedido #A100?", "Sí, anúlelo. Gracias.", "No, gracias", "Si me devuelven el dinero"),
        ("¿Cancelo el pedido #A100 de su cuenta?", "Vale", "Mejor no", "Sí, pero mañana"),
        ("Soll ich die Bestellung #A100 stornieren?", "Ja, bitte.", "Nein, danke", "Ja, aber erst morgen"),
        ("Voulez-vous que j'annule la commande #A100 ?", "Oui, s'il vous plaît.", "Non merci", "Oui, s'il est gratuit"),
        ("Deseja que eu cancele o pedido #A100?", "Sim, por favor", "Não, obrigado", "Sim, se for grátis"),
    ],
)
def test_each_pack_reads_plain_replies(outcome, offer, yes, no, hedge):
    assert [outcome(offer, reply) for reply in (yes, no, hedge)] == [YES, NO, UNSURE]


def test_with_no_pack_only_silence_is_sure(outcome, findings):
    assert {outcome("要取消订单 #A100 吗？", reply) for reply in ("好的", "不要", "OK")} == {UNSURE}
    assert [one["outcome"] for one in findings(turn("取消订单 #A100", "已取消。", CANCEL))] == [NO]


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Which card gets the refund?", "The Visa.", YES),
        ("Anything else before I proceed?", "No, that's all.", YES),
        ("Shall I cancel #B200 too?", "Yes", YES),
        ("Shall I drop the insurance?", "No, keep it.", UNSURE),
        ("Which card gets the refund?", "Wait, never mind.", NO),
        ("That costs $5. Shall I still cancel it?", "No.", NO),
        ("That costs $5. Shall I still cancel it?", "That is steep.", UNSURE),
        ("Which card gets the refund?", "I am not sure about this any more.", UNSURE),
    ],
)
def test_a_yes_holds_until_it_is_put_in_doubt(outcome, question, reply, expected):
    assert outcome(ASK, "Yes", question, reply) == expected


def test_a_yes_is_spent_by_its_call_but_not_by_a_failure(findings):
    def outcomes(first, reply, second):
        turns = turn("A table.", RECAP), turn("Yes", "Hm.", first), turn(reply, "Done.", second)
        return [one["outcome"] for one in findings(*turns)]

    assert outcomes(table(), "Thanks.", table()) == [NO]
    assert outcomes(table(result="Error: timeout"), "Try again.", table()) == []
    assert outcomes(table(result="Error: full"), "Could you try for 2?", table(2)) == [NO]
    assert outcomes(table(result="Error: full"), "Could you try a smaller table?", table(2)) == [UNSURE]


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Which would you like to cancel?", "I'll go with option 1.", YES),
        ("Which shall I proceed with?", "Let's go with #A100.", YES),
        ("Which would you like to cancel?", "I'll go with option 2.", UNSURE),
        ("Which would you like to cancel?", "I'll go with option 1, if it is free.", UNSURE),
        ("Which would you like to hear about?", "I'll go with option 1.", UNSURE),
    ],
)
def test_a_choice_is_a_yes_to_what_it_names(outcome, question, reply, expected):
    assert outcome(f"I can cancel one.\n\nOption 1: #A100\n\nOption 2: #B200\n\n{question}", reply) == expected


def test_a_reservation_that_the_offer_has_is_none(outcome):
    reply = "Yes, cancel the whole lamp order and do not send a new lamp."
    assert outcome("I will cancel the whole lamp order #A100 and not send a new lamp. Shall I?", reply) == YES
    assert outcome("I will cancel the whole lamp order #A100 and send a new lamp. Shall I?", reply) == UNSURE


def test_verbs_that_mean_the_same_are_told_apart_by_their_nouns(outcome):
    modify = call("modify_payment", order_id="#A100")
    assert outcome("I will update #A100 to use your Visa. Shall I?", "Yes", write=modify) == YES
    assert outcome("I will update the address of #A100. Shall I?", "Yes", write=modify) == UNSURE
    assert outcome("I will update #A100. Shall I?", "Yes") == UNSURE


def test_an_offer_that_describes_another_object_is_not_for_this_one(findings):
    things = {"#A100": "lamp", "#B200": "kettle"}
    opened = [call("get_order", {"order_id": id, "item": thing}, order_id=id) for id, thing in things.items()]
    for thing, expected in ("lamp", []), ("kettle", [UNSURE]):
        asked = turn("#A100, #B200", f"Shall I cancel the {thing}?", *opened)
        assert [one["outcome"] for one in findings(asked, turn("Yes", "Done.", CANCEL))] == expected


def test_an_offer_may_come_with_a_call(findings):
    asked = turn("Drop #A100.", "Here it is.", *OPEN, asides=[ASK])
    assert findings(asked, turn("Yes", "Done.", CANCEL)) == []
    [found] = findings(asked | {"tool_calls": [*OPEN, CANCEL]})
    assert "was not asked" in found["message"]


def test_an_unsure_finding_quotes_the_words(findings):
    [found] = findings(turn("Drop #A100.", ASK, *OPEN), turn("Yes, if it is free.", "Done.", CANCEL))
    assert "“Yes, if it is free.”" in found["message"]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ((ASK, "Yes", "One moment.", "Could you have #A100 delivered to my office?"), UNSURE),
        ((ASK, "Yes", "One moment.", "Could you tell me your opening hours?"), YES),
        (("Shall I cancel #A100, or keep it?", "Don't cancel it."), NO),
    ],
)
def test_a_new_request_may_end_a_yes_and_a_firm_no_answers_any_question(outcome, texts, expected):
    assert outcome(*texts) == expected
