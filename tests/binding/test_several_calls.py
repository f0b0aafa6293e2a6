"""Which calls hold a slot, slots with several values, defaults, and a node that follows itself."""

import pytest

import treeaccept

TREE = """
id: weather
primary_path: [today, week]
nodes:
  today: {role: root, meaning: Today's weather, capability: get_today, must_say: sunny, again: {scope: units}}
  week: {role: critical_child, meaning: The week ahead, capability: get_week, must_say: sunny}
edges:
  - {from: today, to: week, invariants: {scope: city, scope_if_set: hourly}}
"""


def call(name, result="sunny", **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def today(*calls, user="The weather?"):
    return {"node": "today", "user": user, "answer": "It is sunny.", "tool_calls": list(calls)}


def week(*calls, user="And the week?"):
    return today(*calls, user=user) | {"node": "week"}


@pytest.fixture
def faults(workspace):
    workspace.write(workspace.TREE, TREE)

    def found(*turns):
        result = treeaccept.load_project().judge_turns({"conversation": 1, **turn} for turn in turns)
        return [task.summary for task in result.tasks if task.owner == "coder"]

    return found


OSLO = today(call("get_today", city="Oslo"))
BOTH = today(call("get_today", city="Oslo"), call("get_today", city="Bergen"))


def test_an_unrelated_call_never_stands_in(faults):
    assert faults(OSLO, week(call("log_event", city="Oslo"), call("get_week"))) == [
        "today->week (canonical): city Oslo was lost"
    ]


def test_a_slot_is_held_by_a_look_up_that_the_call_builds_on(faults):
    located, station = call("locate", {"place": "N-59"}, city="Oslo"), call("station", "Found S-4.", place="N-59")
    assert faults(OSLO, week(located, station, call("get_week", station="S-4"))) == []
    assert faults(OSLO, week(located, call("get_week", station="S-4"))) != []


@pytest.mark.parametrize(
    ("user", "cities", "expected"),
    [
        ("And the week?", ["Bergen", "Oslo"], None),
        ("And the week?", [["Oslo", "Bergen"]], None),
        ("And the week in Bergen?", ["Bergen"], None),
        ("And the week?", ["Bergen"], "city Oslo was lost"),
        ("And the week in Oslo and Bergen?", ["Bergen"], "city Oslo was lost"),
        ("And the week?", ["Oslo", "Molde"], "city Bergen became Molde"),
    ],
)
def test_a_scope_keeps_all_its_values(faults, user, cities, expected):
    found = faults(BOTH, week(*(call("get_week", city=city) for city in cities), user=user))
    assert found == ([f"today->week (canonical): {expected}"] if expected else [])


@pytest.mark.parametrize(("hourly", "is_lost"), [(False, False), (True, True)])
def test_an_argument_may_be_left_to_its_default(workspace, faults, hourly, is_lost):
    workspace.write("treeaccept.yaml", {"slots": {"hourly": {"default": False}}})
    assert (
        bool(faults(today(call("get_today", city="Oslo", hourly=hourly)), week(call("get_week", city="Oslo"))))
        == is_lost
    )


def test_a_node_that_follows_itself_keeps_what_again_names(workspace, faults):
    first = today(call("get_today", city="Oslo", units="metric"))
    assert faults(first, today(call("get_today", city="Bergen", units="metric"), user="And in Bergen?")) == []
    assert faults(first, today(call("get_today", city="Bergen"), user="And in Bergen?")) == [
        "today->today (canonical): units metric was lost"
    ]
    assert not treeaccept.load_project().scenarios["weather"].graph.has_edge("today", "today")


def test_again_has_rows_and_wordings_of_its_own(workspace):
    workspace.write(workspace.TREE, TREE)
    workspace.write(workspace.WORDINGS, {"wordings": {"today->today": {"colloquial": "and in {city}?"}}})
    turns = [today(call("get_today", city=city, units="metric")) for city in ("Oslo", "Bergen")]
    turns[1] = turns[1] | {"node": None, "user": "And in Bergen?"}
    result = treeaccept.load_project().judge_turns({"conversation": 1, **turn} for turn in turns)
    rows = [(row.family, row.status) for row in result.matrix.scenarios[0].rows if row.id == "today->today"]
    assert rows == [("colloquial", "pass")]


def test_a_node_with_no_capability_is_not_excused_by_its_own_call(workspace):
    nodes = {"list": {"role": "root", "meaning": "Debtors"}, "debt": {"role": "critical_child", "meaning": "A debt"}}
    edges = [{"from": "list", "to": "debt", "invariants": {"selected_object": "customer"}}]
    tree = {"id": "t", "primary_path": [*nodes], "anchors": {"customer": "Daisy"}, "nodes": nodes, "edges": edges}
    listed = call("debtors", [{"customer": "Daisy"}, {"customer": "Vector"}])
    wrong = call("debt", {"amount": 70}, customer="Vector")
    turns = [
        {"conversation": 1, "node": "list", "answer": "Daisy and Vector.", "tool_calls": [listed]},
        {"conversation": 1, "node": "debt", "answer": "Vector owes 70.", "tool_calls": [wrong]},
    ]
    assert any("customer Daisy became Vector" in task.summary for task in workspace.judge(turns, tree).tasks)
