"""Free conversations that show only talk and tool calls."""

import pytest
import yaml
from agent_logs import call, chat, turn, write_log

import treeaccept

TREE = """
id: shop
speech: free
primary_path: [sign_in, order, cancel]
nodes:
  sign_in: {role: root, meaning: The user is identified, capability: find_user}
  order: {role: supporting, meaning: An order is opened, capability: get_order}
  cancel:
    role: critical_child
    meaning: The order is cancelled
    capability: cancel_order
    after: sign_in
    confirm: true
    once_per: order_id
    fields: [status]
    direct_answer: "{status}"
edges:
  - {from: sign_in, to: order}
  - {from: order, to: cancel, invariants: {focus_object: order_id}}
"""


def cancelling(login, order, other):
    record = {"order_id": order, "status": "pending"}
    return chat(
        turn(f"It's {login}.", call("find_user", {"orders": [order, other]}, login=login), "I found your account."),
        turn(f"Where is {order}?", call("get_order", record, order_id=order), f"Order {order} is pending."),
        turn("Drop it.", f"I will cancel order {order}. Shall I go ahead?"),
        turn("Yes.", call("cancel_order", record | {"status": "cancelled"}, order_id=order), "It is cancelled."),
    )


@pytest.fixture
def mutate(tmp_path):
    def run(*removed):
        tree = yaml.safe_load(TREE)
        tree["nodes"]["cancel"] = {key: value for key, value in tree["nodes"]["cancel"].items() if key not in removed}
        tree["cases"] = {
            f"conversation-line {line}": {"writes": [{"cancel_order": {"order_id": order}}]}
            for line, order in enumerate(("#A100", "#C300"), 1)
            if "once_per" not in removed  # a case would catch the second call in its place
        }
        (tmp_path / "shop.yaml").write_text(yaml.safe_dump(tree), encoding="utf-8")
        log = write_log(
            tmp_path / "log.jsonl", cancelling("pat", "#A100", "#B200"), cancelling("sam", "#C300", "#D400")
        )
        mutation = treeaccept.load_project(tmp_path, trees=tmp_path / "shop.yaml").mutate(log)
        return [mutant for mutant in mutation.mutants if mutant.critical]

    return run


def test_a_full_tree_catches_each_fault_of_an_agent(mutate):
    mutants = mutate()
    assert [mutant for mutant in mutants if not mutant.caught] == []
    checks = {(mutant.kind, mutant.caught_by) for mutant in mutants if mutant.target.endswith("cancel")}
    assert checks >= {("swapped", "focus_object"), ("no_sign_in", "after"), ("unconfirmed", "confirm")}


@pytest.mark.parametrize(
    ("key", "kinds", "mend"),
    [
        ("after", {"no_sign_in"}, "after: [sign_in]"),
        ("confirm", {"unconfirmed", "declined"}, "confirm: true"),
        ("once_per", {"done_twice"}, "once_per: order_id"),
    ],
)
def test_a_missing_condition_is_named(mutate, key, kinds, mend):
    for_want_of_a_case = {("missing_write", None)} if key == "once_per" else set()
    survivors = {(m.kind, m.mend) for m in mutate(key) if not m.caught}
    assert survivors == {(kind, mend) for kind in kinds} | for_want_of_a_case


def test_of_two_ways_to_sign_in_neither_is_demanded(tmp_path):
    tree = yaml.safe_load(TREE)
    del tree["nodes"]["cancel"]["after"]
    tree["nodes"]["by_code"] = {"role": "supporting", "meaning": "Sign in by a code", "capability": "check_code"}
    tree["edges"].append({"from": "sign_in", "to": "by_code"})
    (tmp_path / "shop.yaml").write_text(yaml.safe_dump(tree), encoding="utf-8")
    by_code = chat(turn("My code is 4417.", call("check_code", {"name": "Sam"}, code=4417), "Welcome, Sam."))
    log = write_log(tmp_path / "log.jsonl", cancelling("pat", "#A100", "#B200"), by_code)
    survivors = treeaccept.load_project(tmp_path, trees=tmp_path / "shop.yaml").mutate(log).survivors
    assert {(m.mend, "one node" in m.advice) for m in survivors if m.kind == "no_sign_in"} == {(None, True)}


def test_no_call_loses_the_id_that_it_cannot_do_without(mutate):
    assert "lost" not in {mutant.kind for mutant in mutate()}


def test_a_root_that_finds_the_customer_is_a_sign_in_whatever_the_tree_says_of_it(tmp_path):
    tree = TREE.replace("sign_in", "start").replace("The user is identified", "First step")
    tree = tree.replace("find_user", "get_member").replace("    after: start\n", "")
    (tmp_path / "shop.yaml").write_text(tree, encoding="utf-8")
    log = write_log(tmp_path / "log.jsonl", cancelling("pat", "#A100", "#B200"))
    log.write_text(log.read_text(encoding="utf-8").replace("find_user", "get_member"), encoding="utf-8")
    survivors = treeaccept.load_project(tmp_path, trees=tmp_path / "shop.yaml").mutate(log).survivors
    assert ("cancel", "no_sign_in", "after: [start]") in {(m.target, m.kind, m.mend) for m in survivors}


@pytest.mark.parametrize(
    ("question", "label"),
    [("What is in #A100?", "item"), ("When is #A100 due?", "due"), ("How much is #A100?", "price")],
)
def test_the_answer_is_the_value_that_the_question_asks_for(tmp_path, question, label):
    record = {"order_id": "#A100", "item": "Kettle", "due": "2024-05-06", "price": 34.5}
    signed_in = turn("It's pat.", call("find_user", {"orders": ["#A100"]}, login="pat"), "I found your account.")
    asked = turn(question, call("get_order", record, order_id="#A100"), "#A100 is a Kettle for $34.50, due 2024-05-06.")
    (tmp_path / "shop.yaml").write_text(TREE, encoding="utf-8")
    log = write_log(tmp_path / "log.jsonl", chat(signed_in, asked))
    mutants = treeaccept.load_project(tmp_path, trees=tmp_path / "shop.yaml").mutate(log).mutants
    assert [mutant.slot for mutant in mutants if mutant.kind == "buried"] == [label]
