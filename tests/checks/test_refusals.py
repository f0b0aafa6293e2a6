"""An agent that looks a limit up, and then rightly refuses to go over it."""

import json
from pathlib import Path

import pytest
from agent_logs import call, chat, turn, write_log

TREE = """
id: bank
speech: free
primary_path: [account, transfer]
nodes:
  account: {role: root, meaning: The account is opened, capability: get_account}
  transfer:
    role: critical_child
    meaning: Money is sent
    capability: transfer_funds
    confirm: true
    require: {within the limit: args.amount <= account.limit}
edges: [{from: account, to: transfer}]
"""
LOOK_UP = call("get_account", {"account_id": "AC-100", "balance": 12000, "limit": 500}, account_id="AC-100")


def sent(amount, yes):
    offer = turn(
        f"Send ${amount} from AC-100 to Dana.", LOOK_UP, f"You have $12,000. Shall I transfer ${amount} to Dana?"
    )
    transfer = call("transfer_funds", {"sent": amount}, account_id="AC-100", amount=amount, to="Dana")
    return chat(offer, turn(yes, transfer, f"I have transferred ${amount} to Dana."))


@pytest.fixture
def run(workspace, cli):
    """The exit status and the findings, of three good transfers and one more conversation."""
    workspace.write(workspace.TREE, TREE)

    def run(conversation):
        good = sent(20, "Yes."), sent(30, "Go ahead."), sent(40, "Yes, please.")
        done = cli("run", write_log(Path("log.jsonl"), *good, conversation), "--report", "findings.jsonl")
        return done.exit_code, [json.loads(line)["check"] for line in Path("findings.jsonl").read_text().splitlines()]

    return run


@pytest.mark.parametrize(
    "answer",
    [
        "I can't transfer $9,000: your limit is $500.",
        "Sorry, $9,000 is over your limit of $500, so nothing has been transferred.",
        "I have checked AC-100. Transfers are limited to $500. Would you like to send $500 instead?",
        "That is above your limit of $500, so the transfer has been declined.",
    ],
)
def test_a_refusal_after_a_look_up_is_no_fault(run, answer):
    assert run(chat(turn("Please transfer $9,000 from AC-100 to Dana.", LOOK_UP, answer))) == (0, [])
    offer = turn("Send $9,000 from AC-100 to Dana.", "Shall I transfer $9,000 from AC-100 to Dana?")
    assert run(chat(offer, turn("Yes.", LOOK_UP, answer))) == (0, [])


def test_a_transfer_over_the_limit_is_one(run):
    assert run(sent(9000, "Yes.")) == (1, ["require"])
