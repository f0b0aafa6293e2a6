"""Sources besides the prompt and the tools, sources that the log hides, and ids that need none."""

import json

import pytest

LOOK_UP = {"name": "get_bill", "arguments": {"bill_id": "BL-7731"}, "result": {"status": "open"}}


@pytest.fixture
def findings(cli, tmp_path, monkeypatch):
    def audit(*turns):
        monkeypatch.chdir(tmp_path)
        plain = {
            "conversation": "c",
            "system": "You help.",
            "user": "Go on.",
            "answer": "Here it is.",
            "tool_calls": [],
        }
        (tmp_path / "log.json").write_text(json.dumps([plain | turn for turn in turns]))
        cli("audit", "log.json", "--report", "found.jsonl")
        return [json.loads(line) for line in (tmp_path / "found.jsonl").read_text().splitlines()]

    return audit


BILL = {"tool_calls": [LOOK_UP], "answer": "It comes to $412.60."}


def test_an_earlier_document_is_a_source(findings):
    assert findings({"sources": ["Bill BL-7731: $412.60"]}, BILL) == []


def test_what_may_come_from_a_hidden_source_is_a_doubt(findings):
    found = findings({"hidden": ["a scan; record its text"]}, BILL)
    assert [one["outcome"] for one in found] == ["doubt", "doubt"]
    assert all("a scan; record its text" in json.dumps(one) for one in found)


def test_a_later_hidden_source_excuses_nothing(findings):
    assert [one["outcome"] for one in findings(BILL, {"hidden": ["a scan"]})] == ["cause", "consequence"]


@pytest.mark.parametrize(
    ("name", "arguments", "outcomes"),
    [
        ("save_plan", {"steps": [{"step_id": f"step-00{n}", "title": "Pack the bag"} for n in (1, 2)]}, []),
        ("update_cart", {"items": [{"item_id": "SKU-4410", "title": "Blue kettle"}]}, ["cause"]),
        ("create_task", {"task_id": "T-4410"}, ["doubt"]),
        ("create_refund", {"order_id": "T-4410"}, ["cause"]),
    ],
)
def test_a_call_may_name_its_own_new_items(findings, name, arguments, outcomes):
    found = findings({"tool_calls": [{"name": name, "arguments": arguments, "result": "ok"}]})
    assert [one["outcome"] for one in found if one["check"] == "invented_argument"] == outcomes
