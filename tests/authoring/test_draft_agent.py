"""`draft` on the log of an agent that talks freely and acts. This one serves a clinic."""

from pathlib import Path

import pytest
from agent_logs import call, chat, turn, write_log

import treeaccept


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def talk(number, asks=True, state="planned", tool="callOffVisit"):
    patient, visit = f"P-{300 + number}", f"V-{7000 + number}"
    way = ("findPatientByPhone", "findPatientByName")[number % 2]
    record = {"visitRef": visit, "patientId": patient, "state": state, "room": "blue"}
    found = call(way, {"patientId": patient, "visits": [visit]}, clue=f"guest {number}")
    cancel = call(tool, {"visitRef": visit, "state": "cancelled"}, reason="ill", visitRef=visit)
    turns = [
        turn(f"hello, guest {number} here", found, call("think", thought="hm"), "I found you."),
        turn(f"what of my visit{', eh' * number}", call("getVisit", record, visitRef=visit), f"{visit} is {state}."),
    ]
    if asks:
        turns.append(turn("cancel it", f"Shall I cancel {visit}?"))
    return chat(
        *turns, turn(f"{'yes' if asks else 'drop it'}{', please' * number}", cancel, f"{visit} has been cancelled.")
    )


def drafted(cli, *chats):
    assert cli("draft", write_log(Path("log.jsonl"), *chats)).exit_code == 0
    assert cli("lint").output == "No findings.\n"
    [scenario] = treeaccept.load_project().scenarios.values()
    return scenario


def test_a_healthy_log_is_accepted_by_its_own_draft(cli):
    scenario = drafted(cli, *(talk(number, tool="cancelVisit") for number in range(1, 11)))
    assert scenario.is_free and not Path("paraphrase_families").exists()
    assert scenario.tree.primary_path == ("findPatient", "getVisit", "cancelVisit") == tuple(scenario.tree.nodes)
    assert scenario.edges["getVisit->cancelVisit"].invariants["focus_object"] == "visitRef"
    asks = scenario.tree.nodes["cancelVisit"].asks
    assert (asks["after"], asks["confirm"], asks["once_per"]) == (("findPatient",), True, "visitRef")
    assert asks["when"] == {"state": "planned", "patientId": "{findPatient.patientId}"}
    assert cli("run", "log.jsonl").exit_code == 0


def test_what_nearly_always_held_is_proposed_and_its_exceptions_then_fail(cli):
    chats = [talk(number, asks=number != 4, state="over" if number == 7 else "planned") for number in range(1, 11)]
    drafted(cli, *chats, talk(11, tool="cancelVisit"))
    assert "confirm: true  # REVIEW: held in 9 of 10" in Path("trees/draft.yaml").read_text()
    lines = treeaccept.load_project().judge("log.jsonl", findings=True).findings.to_dataframe()
    causes = lines[lines.outcome == "cause"]
    assert set(zip(causes["where"], causes["check"], strict=True)) == {
        ("log.jsonl:4", "confirm"),
        ("log.jsonl:7", "when"),
    }


def test_what_held_only_at_times_is_not(cli):
    states = ("planned", "moved", "open")
    chats = (talk(number, asks=number % 2, state=states[number % 3], tool="cancelVisit") for number in range(1, 13))
    asks = drafted(cli, *chats).tree.nodes["cancelVisit"].asks
    assert (asks["confirm"], asks["when"]) == (False, {"patientId": "{findPatient.patientId}"})


@pytest.mark.parametrize("tool", ["cancel: #1", "cancel->it", "cancel_{x}", "cancel_" + "n" * 500, "cancel\nnow"])
def test_an_awkward_name_of_a_tool(cli, tool):
    drafted(cli, *(talk(number, tool=tool) for number in range(1, 5)))
    assert cli("run", "log.jsonl").exit_code == 0


def test_a_single_tool_is_no_tree(cli):
    done = cli("draft", write_log(Path("log.jsonl"), chat(turn("Cancel it", call("cancel_visit"), "Done."))))
    assert (done.exit_code, "shows no follow-up" in done.stderr) == (2, True)


def test_free_talk_that_only_looks_things_up(cli):
    def asking(number):
        day = f"2024-03-{number:02}"
        stock = turn(f"stock on {day}?", call("get_stock", {"desks": 40}, day=day), "There are 40 desks.")
        return chat(stock, turn(f"and debts{', too' * number}", call("get_debts", {"owed": 75}, day=day), "We owe 75."))

    scenario = drafted(cli, *map(asking, range(1, 13)))
    assert scenario.is_free and scenario.edges["get_stock->get_debts"].invariants["scope"] == ("day",)
    assert cli("run", "log.jsonl").exit_code == 0
