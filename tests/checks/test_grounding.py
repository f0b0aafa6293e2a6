"""`grounded` and `invented_argument` in a run."""

import pytest
from agent_logs import call, chat, findings_in, turn
from support import conversation, everywhere, healthy, held, outcomes, row, scenario, tasks, tree

WRONG = {"answer": "It has lain for 92 days."}
MAPPING = "field_mapping_gap"


def test_a_value_with_no_source_blocks_even_on_a_supporting_node(judge):
    result = judge(healthy(aging=WRONG))
    assert not result.accepted and tasks(result) == [("aging", MAPPING)]
    [finding] = row(result, "aging").findings
    assert (finding.check, finding.actual, finding.expected) == ("grounded", "92", "29")
    assert finding.message == "the answer states 92, which has no source; the nearest is 29"


def test_a_turn_that_is_no_node_is_charged_to_the_node_before(judge):
    aside = {"conversation": "extra", "user": "How long again?", "tool_calls": [], **WRONG}
    result = judge([*healthy(), *conversation(name="extra"), aside])
    assert tasks(result) == [("aging", MAPPING)]
    assert judge([*healthy(), *conversation(name="extra"), aside | {"answer": "For 29 days."}]).accepted


def test_the_trees_own_texts_are_sources(judge):
    turns = everywhere(aging={"answer": "It has lain for 29 days; we write it off after 365 days."})
    assert tasks(judge(turns)) == [("aging", MAPPING)]
    assert judge(turns, tree(aging={"must_say": ["after 365 days"]})).accepted


@pytest.mark.parametrize(
    ("waived", "where"), [(tree(grounded=False), "in the whole tree"), (tree(aging={"grounded": False}), "on aging")]
)
def test_a_waiver_is_named_and_is_a_weakening(workspace, cli, waived, where):
    assert workspace.run("--out", "base", turns=healthy(aging=WRONG)).exit_code == 1
    workspace.write(workspace.TREE, waived)
    assert workspace.run().exit_code == 0
    assert f"grounded is waived {where}" in workspace.markdown()
    done = cli("diff", "base")
    assert done.exit_code == 1 and f"new waiver: grounded is waived {where}" in done.output


@pytest.mark.parametrize("evidence", [[{"id": 7}], ["ledger.xlsx"], {"source": "ledger", "page": 3}, [17, 18]])
def test_it_stands_aside_where_the_evidence_only_names_its_sources(workspace, evidence):
    assert workspace.run(turns=everywhere(aging=WRONG | {"evidence": evidence})).exit_code == 0
    assert "Stood aside: grounded on aging: the evidence only names its sources" in workspace.markdown()


def test_it_stands_aside_where_the_evidence_is_waived(judge):
    result = judge(healthy(aging=WRONG), tree(aging={"evidence": False}))
    assert result.accepted and "grounded on aging: the evidence is waived" in scenario(result).stood_aside


def test_a_later_turn_is_judged_again_and_may_repeat_what_was_not(judge):
    hidden = {"answer": "Oak desk is in stock, as lot 5512.", "evidence": [{"id": 1}]}
    assert judge(healthy(stock=hidden, aging={"answer": "Lot 5512 has lain for 29 days."})).accepted
    assert tasks(judge(healthy(stock=hidden, aging=WRONG))) == [("aging", MAPPING)]


def test_reasoning_states_nothing(judge):
    assert judge(healthy(aging={"answer": "<think>Was it 92?</think>It has lain for **29** days."})).accepted


def test_evidence_that_is_only_an_error_is_none(judge):
    result = judge(healthy(aging={"evidence": [{"error": "timeout", "code": 504}]}))
    assert tasks(result) == [("aging", "runtime_capability_gap")] and ("evidence", "cause") in outcomes(result, "aging")
    assert judge(healthy(aging={"evidence": [{"days": 29, "error": "label torn"}]})).accepted


def test_an_invented_argument_is_one_task_though_the_answer_repeats_it(judge):
    call = {"name": "measure_age", "arguments": held(lot_id="LOT-9917"), "result": {"days": 29}}
    result = judge(healthy(aging={"tool_calls": [call], "answer": "LOT-9917 has lain for 29 days."}))
    assert not result.accepted and tasks(result) == [("aging", "semantic_understanding_gap")]
    [finding] = row(result, "aging").findings
    assert finding.message == "measure_age got the lot_id LOT-9917, which no user, tool or system prompt gave"


@pytest.mark.parametrize(
    "private", ["+1 415 555 0134", "4111 1111 1111 1111", "eyJhbGciOiJIUzI1NiJ9.c3ViOjEyMzQ1.x9", "ann7@example.com"]
)
def test_no_piece_of_a_masked_value_is_quoted(judge, private):
    [finding] = row(judge(healthy(aging={"answer": f"For 29 days, says {private}"})), "aging").findings
    assert finding.check == "grounded" and finding.actual.startswith("[")


def test_an_agent_that_looked_nothing_up_is_judged_if_its_log_records_calls(tmp_path):
    prompt = {"role": "system", "content": "You serve the customers of a shop."}
    idle = chat([prompt], turn("Where is my parcel?", "Your tracking code is ZX99812."))
    busy = chat([prompt], turn("Where is A-1001?", call("get_order", {"state": "sent"}, id="A-1001"), "It was sent."))
    assert findings_in(tmp_path, "grounded", idle, idle) == []
    for chats in ([idle, busy], [busy, idle]):
        [found] = findings_in(tmp_path, "grounded", *chats)
        assert found["actual"] == "ZX99812"
