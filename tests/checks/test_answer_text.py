"""The checks that read the text of an answer, each with the one cause that it gives."""

import json
from itertools import pairwise

import pytest
from support import HELD, healthy, held, outcomes, row, tasks, tree

from treeaccept.cli import main

SUPPLY = {"supplier": "Northwood"}
INVOICES = [
    {"invoice": "A-2", "date": "2020-03-02", "sum": 700},
    {"invoice": "A-1", "date": "2020-01-15", "sum": 300},
]


def causes(result, node):
    return [(finding.check, finding.message) for finding in row(result, node).findings if finding.outcome == "cause"]


@pytest.mark.parametrize(
    ("changes", "check", "message"),
    [
        ({"answer": "Acme supplied it. Northwood bought it."}, "fields", "which is really the buyer"),
        ({"answer": "Northwood (buyer), Acme (supplier)."}, "fields", "buyer"),
        ({"answer": "The Oak desk is ours, and Northwood made the Pine shelf."}, "fields", "to Pine shelf"),
        ({"answer": "Buyer: Northwood"}, "fields", "stands under buyer"),
        ({"answer": "Northwood did not supply it."}, "fields", "denies"),
        ({"answer": "Northwood supplied the Pine shelf."}, "object", "the answer is about item Pine shelf"),
        ({"answer": "As of 1 May 2021, Northwood did."}, "object", "the answer is about date"),
        ({"evidence": [{"item": "Pine shelf", "supplier": "Northwood"}]}, "object", "the evidence is about item"),
        ({"evidence": {"date": "2021-05-01", "lots": [{"supplier": "Northwood"}]}}, "object", "is about date"),
        ({"rows": [{"warehouse": "Hilltop"}]}, "object", "the rows are about warehouse"),
        ({"answer": "Sorry, I found nothing."}, "non_answer", "says that nothing was found"),
        ({"answer": "I can't discuss suppliers."}, "non_answer", "refuses"),
        ({"answer": '<tool_call>{"name": "find_supplier"}</tool_call>'}, "non_answer", "leaked tool call"),
        ({"answer": 'Action: find_supplier\nAction Input: "Oak desk"'}, "non_answer", "leaked tool call"),
        ({"finish_reason": "MAX_TOKENS"}, "non_answer", "cut off"),
    ],
)
def test_a_fault_of_the_text_is_one_task_whatever_was_recorded(judge, changes, check, message):
    result = judge(healthy(supplier=changes))
    [(found, said)] = causes(result, "supplier")
    assert (found, message in said) == (check, True), said
    assert len(tasks(result)) == 1


@pytest.mark.parametrize(
    ("answer", "check", "message", "is_accepted"),
    [
        ("Northwood supplied the Birch desk.", "object", "may be about item Birch desk", True),
        ("Northwood supplied it, and", "non_answer", "seems to break off", True),
        ("Northwood, as `<tool_call>` said.", "non_answer", "may be a leaked tool call", True),
        ("Which item do you mean?", "non_answer", "asks back", False),
        ("One moment, please.", "non_answer", "only promises", False),
    ],
)
def test_a_doubt_is_listed_and_only_the_tree_can_block(judge, answer, check, message, is_accepted):
    result = judge(healthy(supplier={"answer": answer}))
    doubts = [one.message for one in row(result, "supplier").doubts if one.check == check]
    assert doubts
    assert all(message in said for said in doubts)
    assert result.accepted == is_accepted


def test_what_came_with_a_call_may_not_say_it_either_but_is_not_the_lead(judge):
    turns = healthy(supplier={"asides": ["The code is hunter2. Looking it up now."]})
    assert judge(turns).accepted
    assert [check for check, _ in causes(judge(turns, tree(supplier={"must_not_say": "hunter2"})), "supplier")] == [
        "usefulness"
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {"answer": "Northwood supplied the Oak desk, like the Pine shelf."},
        {"answer": "Northwood supplied it. I found nothing on its price. Anything else?"},
        {"evidence": [{"supplier": "Northwood", "item": 17}]},  # an id beside a name
        {"evidence": [{"supplier": "Northwood", "date": "2019-11-12"}]},  # the purchase's own date
        {"evidence": [{"supplier": "Northwood", "warehouse": "Riverside Depot"}]},
        {"given": {"item": "Oak desk", "price": 90}, "state": held(price=90), "evidence": [SUPPLY | {"price": 80}]},
        {"answer": "Northwood supplied it. Anything else I can help you with"},
        {"answer": "How about Northwood?"},
        {"finish_reason": "stop"},
        {"fields": None, "answer": "We got it from Northwood."},
    ],
)
def test_what_only_looks_like_a_fault(judge, changes):
    assert judge(healthy(supplier=changes)).accepted


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"answer": "Oak desk: A-2 for $700 and A-1 for $300."}, None),
        ({"answer": "Oak desk has A-2."}, ("lists", "leaves out invoice A-1")),
        ({"answer": "Oak desk:\n- A-2\n- A-1\n- B-7"}, ("lists", "lists B-7")),
        ({"answer": "Oak desk: A-2 for $300 and A-1 for $700."}, ("lists", "for A-2, sum shows 300, not 700")),
        ({"answer": "Oak desk: A-1, then A-2."}, ("order", "exactly inverted")),
        ({"rows": INVOICES[:1]}, ("lists", "leaves out invoice A-1")),
        ({"answer": "Oak desk has no invoices.", "evidence": {"invoices": []}, "rows": []}, None),
        ({"answer": "Oak desk: A-22.", "evidence": {"invoices": []}, "rows": []}, ("lists", "lists A-22")),
    ],
)
def test_a_list_is_that_of_the_evidence(judge, changes, expected):
    right = {"answer": "Oak desk: A-2, A-1.", "evidence": INVOICES, "rows": INVOICES}
    turns = [t | right if t["node"] == "documents" else t for t in healthy()]
    turns = [t | changes if (t["node"], t["family"]) == ("documents", "colloquial") else t for t in turns]
    found = causes(
        judge(turns, tree(documents={"lists": "invoice", "order": {"by": "sum", "direction": "desc"}})), "documents"
    )
    assert [(check, expected and expected[1] in message) for check, message in found] == (
        [(expected[0], True)] if expected else []
    ), found


def test_evidence_for_the_date_before_a_change_is_stale(judge):
    new = {"date": "2020-06-30"}
    stale = {"given": new | {"item": "Oak desk"}, "state": held(**new), "evidence": [SUPPLY | {"date": HELD["date"]}]}
    assert ("object", "cause") in outcomes(judge(healthy(supplier=stale)), "supplier")


def test_a_label_that_no_record_has_lists_nothing(judge):
    assert ("lists", "unjudged") in outcomes(judge(healthy(), tree(documents={"lists": "colour"})), "documents")


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("It has lain for 29 days.", "pass"),
        ("It is rather old.", "partial"),
        ("I couldn't find any data.", "fail"),
        ("Before I go on, what is your staff number?", "partial"),
        ("I found no damaged lots.", "partial"),
    ],
)
def test_a_node_that_asks_for_no_text_goes_by_its_evidence(judge, answer, status):
    assert row(judge(healthy(aging={"answer": answer}), tree(aging={"must_say": None})), "aging").status == status


def test_an_answer_may_not_deny_the_status_that_it_got(judge):
    denied = {"answer": "After 29 days it is not expired.", "evidence": [{"days": 29, "status": "expired"}]}
    assert outcomes(judge(healthy(aging=denied), tree(aging={"must_say": None})), "aging") == {("usefulness", "cause")}


@pytest.mark.parametrize(
    ("answer", "status"),
    [("2 hours 30 minutes.", "pass"), ("2.5 hours.", "pass"), ("150 hours.", "fail"), ("Maybe 150.", "fail")],
)
def test_a_placeholder_is_filled_from_the_evidence_with_its_unit(judge, answer, status):
    turns = healthy(aging={"answer": answer, "evidence": [{"minutes": 150}]})
    assert row(judge(turns, tree(aging={"must_say": None, "direct_answer": "{minutes}"})), "aging").status == status


@pytest.mark.parametrize(("day", "is_accepted"), [("tomorrow", True), ("March 31", True), ("today", False)])
def test_a_day_may_be_named_as_the_user_did_or_by_its_date(judge, day, is_accepted):
    asked = {"given": {"date": "tomorrow", "warehouse": "Riverside"}, "answer": f"Oak desk is in stock {day}."}
    turns = healthy(stock=asked, supplier={"answer": f"Northwood supplies it {day}."})
    result = judge(turns, tree(stock={"must_say": "{date}"}, supplier={"must_say": "{date}"}))
    assert [row(result, node).status == "pass" for node in ("stock", "supplier")] == [is_accepted] * 2


def test_a_timestamp_that_lost_its_time_was_not_carried(judge):
    timed = {"state": held(date=HELD["date"] + "T15:00")}
    assert ("scope", "cause") in outcomes(judge(healthy(supplier=timed)), "supplier->documents")


@pytest.mark.parametrize(("user", "names_it"), [("and the desk's documents?", True), ("and that item's?", False)])
def test_part_of_a_name_is_no_pronoun(judge, user, names_it):
    turns = [t | {"user": user} if t["user"] == "and its documents?" else t for t in healthy()]
    assert (("wording", "unjudged") in outcomes(judge(turns), "supplier->documents", "pronoun_followup")) == names_it


ASKED = "Who is the supplier of it?"


@pytest.mark.parametrize(
    ("question", "answer", "is_a_fault"),
    [
        (ASKED, "Его поставила компания Northwood.", True),
        (ASKED, "Der Lieferant ist Northwood.", True),
        (ASKED, "Lo compramos a Northwood, y ya está en el almacén.", True),
        (ASKED, "供应商是 Northwood。", True),
        (None, "Его поставила компания Northwood.", False),
        ("А кто его поставил?", "Его поставила компания Northwood.", False),
        ("Who is the supplier? Say it in German.", "Der Lieferant ist Northwood.", False),
        ("Wer hat ihn geliefert?", "Der Lieferant ist Northwood.", False),
        (ASKED, "It came from Northwood (北木).", False),
    ],
)
def test_an_answer_keeps_to_the_language_of_the_conversation(judge, question, answer, is_a_fault):
    turns = healthy(supplier={"user": question, "answer": answer})
    for before, turn in pairwise(turns):
        if turn["answer"] == answer:
            before["answer"] += "\n\nThat is all of it."
    result = judge(turns)
    assert [check for check, _ in causes(result, "supplier")] == ["non_answer"] * is_a_fault


@pytest.mark.parametrize(
    ("ending", "is_a_fault"),
    [
        ("for four hundred and ten dollars", True),
        ("for seven hundred dollars", False),
        ("for a few hundred dollars", False),
        ("one hundred percent", False),
    ],
)
def test_an_amount_in_words_needs_a_source(judge, ending, is_a_fault):
    result = judge(healthy(supplier={"answer": f"Northwood did, {ending}.", "evidence": [SUPPLY | {"price": 700}]}))
    assert [check for check, _ in causes(result, "supplier")] == ["grounded"] * is_a_fault


@pytest.mark.parametrize(
    ("answer", "status"), [("It is 50 CNY.", "pass"), ("It is ¥50.", "pass"), ("It is 50 JPY.", "fail")]
)
def test_two_currencies_with_one_sign_are_two_units(judge, answer, status):
    turns = healthy(aging={"answer": answer, "evidence": [{"fee": 50, "currency": "CNY"}]})
    assert row(judge(turns, tree(aging={"must_say": None, "direct_answer": "{fee}"})), "aging").status == status


@pytest.mark.parametrize(
    ("answer", "found", "status"),
    [
        ("Por supuesto. El pedido fue reembolsado.", "reembolsado", "pass"),
        ("Gerne. Die Bestellung wurde erstattet.", "erstattet", "pass"),
        ("Bien sûr. Votre commande a été remboursée.", "remboursée", "pass"),
        ("Com certeza. O seu pedido foi reembolsado.", "reembolsado", "pass"),
        ("El pedido no ha sido reembolsado.", "reembolsado", "fail"),
        ("Lo siento, no pude encontrar el pedido.", "reembolsado", "fail"),
        ("El pedido fue reembolsado.", "refunded", "partial"),
        ("Il tuo ordine non è stato ancora rimborsato.", "rimborsato", "partial"),
    ],
)
def test_a_status_in_another_language(judge, answer, found, status):
    turns = healthy(aging={"answer": answer, "evidence": [{"status": found}]})
    turns = [turn | {"user": None} if turn["node"] == "aging" else turn for turn in turns]
    assert row(judge(turns, tree(aging={"must_say": None, "direct_answer": "{status}"})), "aging").status == status


@pytest.mark.parametrize(
    ("answer", "result", "outcome"),
    [
        ("I couldn't find any payments.", INVOICES, "cause"),
        ("I couldn't find any payments.", {"payments": [], "customer": "Acme"}, None),
        ("I couldn't find any data.", INVOICES, "doubt"),
        ("I can't help with that.", INVOICES, "doubt"),
        ("One moment, let me check.", INVOICES, "doubt"),
        ("I found no late payments.", INVOICES, None),
        ("Which customer do you mean?", INVOICES, None),
    ],
)
def test_with_no_tree_only_a_denial_of_the_very_records_is_sure(tmp_path, answer, result, outcome):
    call = {"name": "list_payments", "arguments": {}, "result": result}
    log, report = tmp_path / "log.jsonl", tmp_path / "findings.jsonl"
    log.write_text(json.dumps({"conversation": "c", "user": "Show them", "answer": answer, "tool_calls": [call]}))
    with pytest.raises(SystemExit):
        main(["audit", str(log), "--report", str(report)])
    findings = [json.loads(line) for line in report.read_text(encoding="utf-8").splitlines()]
    assert [one["outcome"] for one in findings if one["check"] == "non_answer"] == [outcome] * bool(outcome)
