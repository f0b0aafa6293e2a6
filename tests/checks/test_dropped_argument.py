import json

import pytest
from agent_logs import call, chat, findings_in, turn, write_log

import treeaccept


def talk(number, result="ok", **changes):
    """A parcel is looked up on a day, and then redirected."""
    parcel, day = f"PX-{5000 + number}", "2024-03-02"
    arguments = {"parcel_id": parcel, "day": day, "town": "Leeds"} | changes
    found = call("list_parcels", {"parcels": [parcel]}, day=day)
    return chat(
        turn("My parcels?", found, "One."), turn("To Leeds", call("move_parcel", result, **arguments), "Right.")
    )


@pytest.fixture
def dropped(tmp_path):
    def found_among(healthy, *odd):
        found = findings_in(tmp_path, "dropped_argument", *odd, *map(talk, range(healthy)))
        return [(one["turn"], one["slot"], one["expected"]) for one in found]

    return found_among


@pytest.mark.parametrize("blank", [None, ""])
def test_a_call_that_lacks_what_the_conversation_had(dropped, blank):
    assert dropped(12, talk(50, parcel_id=blank)) == [(2, "parcel_id", "PX-5050")]
    assert len(dropped(12, talk(50, day=blank, parcel_id=blank))) == 1


@pytest.fixture
def outcomes(tmp_path):
    def found_among(healthy, *odd):
        log = write_log(tmp_path / "log.jsonl", *odd, *map(talk, range(healthy)))
        lines = map(json.loads, treeaccept.audit(log, findings=True).findings.lines())
        return [(line["slot"], line["outcome"]) for line in lines if line["check"] == "dropped_argument"]

    return found_among


def offering(conversation, required, day=None):
    parameters = {"properties": {"parcel_id": {}, "day": day or {}, "town": {}}, "required": required}
    return conversation | {"tools": [{"name": "move_parcel", "parameters": parameters}]}


def test_a_habit_alone_is_a_doubt_unless_the_tool_asks_for_the_argument(outcomes):
    assert outcomes(12, talk(50, day=None)) == [("day", "doubt")]
    assert outcomes(12, talk(50, "Error: the van is full", day=None)) == [("day", "doubt")]
    assert outcomes(12, talk(50, "Error: `day` is missing", day=None)) == [("day", "cause")]


def test_what_the_schema_requires_needs_no_habit(outcomes):
    assert outcomes(0, offering(talk(50, day=None), ["day"])) == [("day", "cause")]


def test_an_optional_argument_is_never_dropped(outcomes):
    assert outcomes(12, offering(talk(50, day=None, parcel_id=None), ["town"])) == []
    assert outcomes(12, offering(talk(50, day=None), ["day"], {"type": ["string", "null"]})) == []


def test_an_argument_that_is_often_left_out_is_optional(outcomes):
    assert outcomes(12, *(talk(number, day=None) for number in range(50, 54))) == []


def test_a_value_that_the_conversation_never_had_was_not_dropped(dropped, outcomes):
    assert outcomes(12, talk(50, town=None)) == []
    assert (
        dropped(12, chat(turn("Move my parcel", call("move_parcel", day="2024-03-02", town="Leeds"), "Which?"))) == []
    )


def test_an_id_that_the_user_typed(dropped):
    typed = chat(turn("Move PX-7777", call("move_parcel", day="2024-03-02", town="Leeds"), "Hm."))
    assert dropped(12, typed) == [(1, "parcel_id", "PX-7777")]


def test_another_way_to_call_the_tool(dropped):
    assert dropped(12, talk(50, parcel_id=None, everything=True)) == []
