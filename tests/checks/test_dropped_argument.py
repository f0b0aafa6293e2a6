import pytest
from agent_logs import call, chat, findings_in, turn


def talk(number, **changes):
    """A parcel is looked up on a day, and then redirected."""
    parcel, day = f"PX-{5000 + number}", "2024-03-02"
    arguments = {"parcel_id": parcel, "day": day, "town": "Leeds"} | changes
    found = call("list_parcels", {"parcels": [parcel]}, day=day)
    return chat(turn("My parcels?", found, "One."), turn("To Leeds", call("move_parcel", **arguments), "Right."))


@pytest.fixture
def dropped(tmp_path):
    def found_among(healthy, *odd):
        found = findings_in(tmp_path, "dropped_argument", *odd, *map(talk, range(healthy)))
        return [(one["turn"], one["slot"], one["expected"]) for one in found]

    return found_among


@pytest.mark.parametrize("blank", [None, ""])
def test_a_call_that_lacks_what_the_conversation_had(dropped, blank):
    assert dropped(12, talk(50, parcel_id=blank)) == [(2, "parcel_id", "PX-5050")]
    assert dropped(12, talk(50, day=blank)) == [(2, "day", "2024-03-02")]
    assert len(dropped(12, talk(50, day=blank, parcel_id=blank))) == 1


def test_an_argument_that_is_often_left_out_is_optional(dropped):
    assert dropped(12, *(talk(number, day=None) for number in range(50, 54))) == []


def test_a_value_that_the_conversation_never_had_was_not_dropped(dropped):
    assert dropped(12, talk(50, town=None)) == []
    assert (
        dropped(12, chat(turn("Move my parcel", call("move_parcel", day="2024-03-02", town="Leeds"), "Which?"))) == []
    )


def test_an_id_that_the_user_typed(dropped):
    typed = chat(turn("Move PX-7777", call("move_parcel", day="2024-03-02", town="Leeds"), "Hm."))
    assert dropped(12, typed) == [(1, "parcel_id", "PX-7777")]


def test_another_way_to_call_the_tool(dropped):
    assert dropped(12, talk(50, parcel_id=None, everything=True)) == []
