"""Codes and addresses that are said aloud, by the user and by the assistant."""

import json

import pytest


@pytest.fixture
def findings(cli, tmp_path, monkeypatch):
    def audit(said, arguments, answer="I have found it."):
        call = {"name": "get_parcel", "arguments": arguments, "result": {"pin": "90462", "email": "ann.lee@post.org"}}
        turns = [{"user": words, "answer": "Go on.", "tool_calls": []} for words in said]
        turns[0]["system"] = "You track parcels."
        turns[-1] |= {"tool_calls": [call], "answer": answer}
        monkeypatch.chdir(tmp_path)
        (tmp_path / "log.json").write_text(json.dumps([{"conversation": "c", **turn} for turn in turns]))
        assert cli("audit", "log.json", "--report", "found.jsonl").exit_code < 2
        found = map(json.loads, (tmp_path / "found.jsonl").read_text().splitlines())
        return [(one["check"], one["outcome"]) for one in found]

    return audit


@pytest.mark.parametrize(
    ("said", "code"),
    [
        (["It is kilo x-ray three niner papa two."], "KX39P2"),
        (["K as in king, B for Bob, three, nine, uh, P like Peter, two"], "KB39P2"),
        (["It starts with eight one five...", "and then two six three."], "815263"),
        (["It is bravo double seven oh forty-two"], "B77042"),
        (["mike dot ross underscore two at post dot org"], "mike.ross_2@post.org"),
    ],
)
def test_what_the_user_dictated_is_a_source(findings, said, code):
    assert findings(said, {"parcel_id": code}, f"I have found parcel {code}.") == []
    assert findings(said, {"parcel_id": code.replace("2", "4")}) == [("invented_argument", "cause")]


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("Your code is nine zero four six two.", True),
        ("Your code is nine oh four six two, one of a kind.", True),
        ("Your code is nine zero six four two.", False),
        ("Your code is 9-0-6-4-2.", False),
        ("Your code is 9, 0, 4, 6, 2.", True),
        ("That is K as in king, X as in x-ray, three, nine.", True),
        ("Your reference is kilo x-ray nine three papa two.", False),
        ("I have ann dot lee at post dot org.", True),
        ("I have ann dot lea at post dot org.", False),
        ("Visit us at parcels dot com.", True),
        ("Testing: one, two, three, four. Pick A, B, C, D.", True),
    ],
)
def test_a_read_back_is_held_to_its_source(findings, answer, is_right):
    assert findings(["Where is KX39P2?"], {"parcel_id": "KX39P2"}, answer) == [("grounded", "cause")] * (not is_right)
