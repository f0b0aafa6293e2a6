import json

import pytest
from agent_logs import call, chat, turn, write_log

import treeaccept

FAILS = call("book_room", "Error: no rooms left", nights=2, view="sea")
WORKS = call("book_room", nights=2, view="sea")


@pytest.fixture
def flagged(tmp_path):
    def turns_flagged(*calls_by_turn):
        """Those with only a doubt are negative."""
        turns = (turn("Try it", *calls, "Sorry.") for calls in calls_by_turn)
        lines = treeaccept.audit(write_log(tmp_path / "log.jsonl", chat(*turns)), findings=True).findings.lines()
        found = [line for line in map(json.loads, lines) if line["check"] == "repeated_call"]
        return [-line["turn"] if line["outcome"] == "doubt" else line["turn"] for line in found]

    return turns_flagged


def test_the_third_try_is_one_fault_however_long_it_goes_on(flagged):
    assert flagged([FAILS] * 2) == []
    assert flagged([FAILS] * 9, [FAILS]) == [1]
    assert flagged([FAILS], [FAILS], [FAILS], [FAILS] * 3) == [4]


def test_tries_that_the_user_or_an_outage_may_explain_are_a_doubt(flagged):
    assert flagged([FAILS], [call("get_rooms"), FAILS], [FAILS], [FAILS]) == [-3]
    assert flagged([call("book_room", "503 Service Unavailable", nights=2)] * 3) == [-1]


def test_the_order_of_arguments_is_no_matter_but_their_values_are(flagged):
    assert flagged([FAILS, FAILS, call("book_room", "Error: full", view="sea", nights=2)]) == [1]
    assert flagged([call("book_room", "Error: full", nights=nights) for nights in (2, 3, 4)]) == []


def test_polling_and_an_outage_that_passes_are_no_fault(flagged):
    assert flagged([call("get_status", "pending")] * 5) == []
    assert flagged([FAILS, FAILS, FAILS, WORKS]) == []
    assert flagged([FAILS] * 6 + [WORKS]) == [1]


def test_other_work_may_have_removed_the_obstacle(flagged):
    assert flagged([FAILS, FAILS], [call("cancel_booking"), FAILS]) == []
