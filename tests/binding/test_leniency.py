"""What the judge forgives in free conversations must hide no fault, and slips in a tree must switch no check off."""

import pytest
from support import WORDINGS, healthy, tree

import treeaccept

BANK = """
id: bank
primary_path: [accounts, balance]
anchors: {account: Savings}
nodes:
  accounts: {role: root, meaning: The accounts, capability: list_accounts, must_say: accounts}
  balance:
    {role: critical_child, meaning: Its balance, capability: get_balance, fields: [balance], must_say: balance,
     must_not_say: password}
edges:
  - {from: accounts, to: balance, invariants: {selected_object: account, scope: date}}
"""
ACCOUNTS = [{"id": "a7", "name": "Savings"}, {"id": "a8", "name": "Credit"}]
BALANCES = [{"account": "Savings", "balance": 100}, {"account": "Credit", "balance": 7}]
DATE = "2024-03-31"
LOST, DID_NOT_RUN = ["accounts->balance: edge_carryover_gap"], ["balance: runtime_capability_gap"]


def call(name, result, **arguments):
    return {"name": name, "arguments": {"date": DATE} | arguments, "result": result}


def listed(*calls, **keys):
    calls = [call("list_accounts", ACCOUNTS), *calls]
    return {"node": "accounts", "answer": "Your accounts: Savings, Credit.", "tool_calls": calls, **keys}


def balance(user="its balance?", account="Savings", **keys):
    calls = [call("get_balance", {"balance": 100}, account=account)]
    return {"node": "balance", "user": user, "answer": "Balance: 100", "tool_calls": calls} | keys


@pytest.fixture
def faults(workspace):
    workspace.write(workspace.TREE, BANK)

    def found(*turns):
        result = treeaccept.load_project().judge_turns({"conversation": 1, **turn} for turn in turns)
        return [f"{task.target}: {task.defect_class}" for task in result.tasks if task.owner == "coder"]

    return found


@pytest.mark.parametrize(
    ("user", "account", "expected"),
    [
        ("and the balance of Credit?", "Credit", []),
        ("its balance?", "a7", []),
        ("its balance?", "a8", LOST),
        ("its balance? Not Credit!", "Credit", LOST),
        ("its balance?", "balance", LOST),
        ("the balance of that account", "that account", LOST),
    ],
)
def test_another_value_is_forgiven_only_if_the_user_named_it_or_it_is_the_same_object(faults, user, account, expected):
    assert faults(listed(), balance(user, account)) == expected


@pytest.mark.parametrize(("given", "expected"), [({}, []), ({"account": "Savings"}, LOST)])
def test_any_of_several_objects_will_do_unless_the_user_chose(faults, given, expected):
    lookups = [call("get_details", {"open": True}, account=name) for name in ("Credit", "Savings")]
    assert faults(listed(*lookups, given=given), balance(account="Credit", given={})) == expected


@pytest.mark.parametrize(
    ("earlier", "given", "expected"),
    [
        (call("get_details", BALANCES), {"account": "Savings"}, []),
        (call("get_details", BALANCES), {"account": "Credit"}, DID_NOT_RUN),
        (call("get_details", BALANCES), {"account": "Savings", "date": "2023-01-01"}, DID_NOT_RUN),
        (call("get_details", {"balance": 100}, account="Savings"), {"account": "Credit"}, DID_NOT_RUN),
    ],
)
def test_an_answer_from_context_needs_results_for_the_same_values(faults, earlier, given, expected):
    assert faults(listed(earlier), balance(tool_calls=[], given=given)) == expected


@pytest.mark.parametrize(
    ("asked", "reply", "expected"),
    [
        ("Shall I look it up, or is there anything else?", "yes", []),
        ("Which account do you mean?", "Ok, Savings", DID_NOT_RUN),
        ("I cannot help with that. Anything else?", "Yes. Try again", DID_NOT_RUN),
        ("Shall I look it up?", "ok wait, don't do it", DID_NOT_RUN),
        ("Your password is on file. Shall I look it up?", "yes", ["balance: business_utility_gap"]),
    ],
)
def test_only_a_yes_to_a_request_for_leave_is_a_confirmation(faults, asked, reply, expected):
    waiting = balance(answer=asked, tool_calls=[], given={"account": "Savings"})
    assert faults(listed(), waiting, balance(reply, node=None)) == expected


@pytest.mark.parametrize(("account", "expected"), [("Credit", []), ("Savings", LOST)])
def test_a_change_made_while_confirming_is_due(faults, account, expected):
    waiting = balance(answer="Shall I look it up?", tool_calls=[], given={"account": "Savings"})
    assert faults(listed(), waiting, balance("yes, but for Credit", account, node=None)) == expected


def test_another_tool_does_not_make_up_for_the_expected_one(faults):
    calls = [call("get_balance", "Error: timeout", account="Savings"), call("get_user", {"balance": 100})]
    assert faults(listed(), balance(tool_calls=calls)) == DID_NOT_RUN


@pytest.mark.parametrize(("savings", "credit", "expected"), [(100, 7, []), (7, 100, ["balance: field_mapping_gap"])])
def test_of_a_table_the_objects_own_row_counts(faults, savings, credit, expected):
    answer = f"| Account | Balance |\n|---|---|\n| Credit | {credit} |\n| Savings | {savings} |"
    assert faults(listed(), balance(answer=answer, evidence=BALANCES)) == expected


@pytest.mark.parametrize("evidence", [[{}], [None], [""]])
def test_a_blank_record_is_no_evidence(judge, evidence):
    assert not judge(healthy(aging={"evidence": evidence})).accepted


def test_a_forbidden_call_counts_though_capability_leaves_it_out(judge):
    assert not judge(healthy(stock={"tool_calls": [{"name": "drop"}]}), tree(stock={"must_not_call": "drop"})).accepted


def test_a_cleared_slot_that_no_turn_holds_is_warned_of(judge):
    [scenario] = judge(healthy(), tree({"stock->aging": {"cleared": ["dtae"]}})).matrix.scenarios
    assert "dtae" in scenario.warnings[0]


@pytest.mark.parametrize(
    ("changed", "wordings", "told"),
    [
        (tree(stock={"must_not_call": "drop, refund"}), None, "write a list"),
        (tree({"stock->aging": {"scope": ["Date"]}}), None, "spell it one way"),
        (tree(), WORDINGS | {"aging": {"coloquial": "old?"}}, "`colloquial`"),
        ("id: a\nnodes:\n\xa0\xa0b: {}", None, "no-break space"),
        ("id: a\ntitle: Show flight #{flight}", None, "starts a comment"),
    ],
)
def test_a_slip_is_refused_by_name(workspace, changed, wordings, told):
    with pytest.raises(treeaccept.InputError, match=told):
        workspace.load(changed, wordings)
