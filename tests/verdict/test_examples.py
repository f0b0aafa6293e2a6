"""The conversations that are kept to show a finding."""

import random

from support import conversation, healthy, held

import treeaccept


def losing(number):
    call = {"name": "find_supplier", "arguments": {"item": "Oak desk"}, "result": {"supplier": "Northwood"}}
    changes = {"state": held(date=f"day {number % 7}" if number % 2 else None), "tool_calls": [call]}
    return conversation(name=f"c{number}", supplier=changes, documents={"state": held(date=None)})


def test_the_examples_are_the_same_for_any_order_and_any_number_of_processes(workspace):
    conversations = [healthy(), *map(losing, range(40))]
    for number, turns in enumerate(conversations):
        workspace.write(f"logs/{number}.jsonl", turns)
    pages = set()
    for seed, jobs in enumerate((1, 1, 3)):
        files = [f"logs/{number}.jsonl" for number in range(len(conversations))]
        random.Random(seed).shuffle(files)
        treeaccept.load_project().judge(*files, jobs=jobs).write(reports=["report.html"])
        pages.add((workspace.root / "report.html").read_bytes())
    assert len(pages) == 1


def test_a_task_has_the_shortest_conversation_up_to_its_marked_turn(judge):
    longer = [*conversation(name="a")[:1], *conversation(name="a", supplier={"state": held(date=None)})]
    [task] = judge([*healthy(supplier={"state": held(date=None)}), *longer]).tasks
    assert [(turn.turn, turn.node, turn.marked) for turn in task.conversation] == [
        (1, "stock", False),
        (2, "supplier", True),
    ]


def test_a_long_result_keeps_its_short_values_and_says_what_is_cut(judge):
    result = {"a_list": [{"text": "word " * 100}] * 1000, "supplier": "Northwood", "token": "s3cr3t-value-1234"}
    call = {"name": "find_supplier", "arguments": {"item": "Oak desk"}, "result": result}
    [task] = judge(healthy(supplier={"state": held(date=None), "tool_calls": [call]})).tasks
    shown = task.conversation[-1].calls[0].result
    assert shown["supplier"] == "Northwood" and shown["token"].startswith("[secret")
    assert shown["a_list"][-1] == f"… {1001 - len(shown['a_list'])} more" and len(shown["a_list"]) < 10
