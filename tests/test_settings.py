"""treeaccept.yaml, and how a user sees what was understood."""

import json

import pytest
from support import WORDINGS, healthy, jsonl, tree, without
from test_formats import ANSWER, ASK, CALL, O_ASK, O_SAY, SAY, USER, chat, otlp, span, turns_in, values

import treeaccept


def test_read_maps_a_projects_own_records(workspace):
    own = [
        {"session": {"id": t.pop("conversation")}, "res": {"text": t.pop("answer"), "slots": t.pop("state")}, **t}
        for t in healthy()
    ]
    assert "under `read:`" in workspace.run(turns=own).stderr
    workspace.write("treeaccept.yaml", "read: {conversation: session.id, answer: res.text, state: res.slots}")
    assert workspace.run().exit_code == 0


@pytest.mark.parametrize(
    ("read", "name", "content"),
    [
        ("{messages: log.chat, conversation: key}", "a.jsonl", [{"key": "k", "log": {"chat": [USER, ANSWER]}}]),
        ("{conversation: key, answer: '\"Bot said\"'}", "a.csv", f"key,user,Bot said\nk,{ASK},{SAY}\n"),
        (
            "{conversation: key, user: input, answer: actual_output}",
            "a.jsonl",
            [{"key": "k", "input": ASK, "actual_output": SAY}],
        ),
        ("{conversation: '\"app.chat\"'}", "a.jsonl", [otlp(span(1, chat([O_ASK], O_SAY) | {"app.chat": "k"}))]),
    ],
)
def test_read_works_in_any_format(workspace, read, name, content):
    workspace.write("treeaccept.yaml", f"read: {read}")
    assert values(turns_in(workspace.write(name, content)), "conversation", "user", "answer") == [("k", ASK, SAY)]


def test_read_finds_tool_calls_in_a_message(workspace):
    workspace.write("treeaccept.yaml", "read: {tool_calls: debug.steps}")
    [turn] = turns_in(workspace.write("a.json", json.dumps([USER, ANSWER | {"debug": {"steps": [CALL]}}])))
    assert turn["tool_calls"] == [CALL]


def test_a_slot_is_followed_through_its_aliases(workspace):
    turns = healthy()
    for turn in turns:
        if turn["node"] == "documents":
            turn["state"]["as_of"] = turn["state"].pop("date")
    assert workspace.run(turns=turns).exit_code == 1
    workspace.write("treeaccept.yaml", "slots: {date: {aliases: [as_of]}}")
    assert workspace.run().exit_code == 0


def test_default_paths(workspace):
    (workspace.root / workspace.TREE).unlink()
    workspace.write("qa/t/inventory.yaml", tree())
    workspace.write("qa/w/inventory.yaml", {"scenario": "inventory", "wordings": WORDINGS})
    workspace.write("logs/run.jsonl", without(healthy(), "node", "family"))
    workspace.write("treeaccept.yaml", "{trees: qa/t, families: qa/w, results: logs, out: qa/out}")
    assert workspace.run().exit_code == 0
    assert workspace.matrix("qa/out")["verdict"] == "accepted"


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ("out: x\nslot: {}", "`slots`"),
        ("read:\n  anwser: res.text", "`answer`"),
        ("slots:\n  date: {alias: [as_of]}", "`aliases`"),
        ("read:\n  answer: Bot reply", "not a JMESPath"),
        ("slots:\n  {date: {aliases: [at]}, place: {aliases: [at]}}", "already names `date`"),
    ],
)
def test_bad_settings_are_refused(workspace, settings, told):
    workspace.write("treeaccept.yaml", settings)
    result = workspace.run(turns=healthy())
    assert result.exit_code == 2
    assert result.stderr.startswith("treeaccept.yaml:2: ") and told in result.stderr


def test_turns_shows_the_binding_and_its_output_is_judged_alike(workspace):
    workspace.load(wordings=WORDINGS)
    workspace.run(turns=without(healthy(), "node", "family"))
    matrix, turns = workspace.markdown(), turns_in()
    assert values(turns, "node", "family") == values(healthy(), "node", "family")
    workspace.run(turns=jsonl(turns))
    assert workspace.markdown() == matrix


def test_run_shows_unmatched_turns_with_the_nearest_wording(workspace):
    workspace.load(wordings=WORDINGS)
    strays = [{"conversation": "x", "user": user} for user in ["How old is that stock?"] * 2 + ["Hi"]]
    shown = workspace.run(turns=healthy() + strays).stdout
    assert "3 turns matched no wording" in shown
    assert "How old is this stock?" in next(line for line in shown.splitlines() if "that stock" in line)


def test_read_applies_to_a_file_whose_name_only_ends_like_ours(workspace, cli):
    workspace.write("treeaccept.yaml", {"read": {"answer": "reply"}})
    workspace.write("my_pytest.jsonl", [{"conversation": "a", "user": "hi", "reply": "Hello."}])
    assert '"answer": "Hello."' in cli("turns", "my_pytest.jsonl").stdout


def test_only_talk_outside_a_tree_for_free_speech_is_listed_as_unmatched(workspace):
    workspace.write(workspace.TREE, tree() | {"speech": "free"})
    aside = {"conversation": healthy()[0]["conversation"], "turn": 9, "user": "thanks"}
    result = treeaccept.load_project().judge_turns([*healthy(), aside, {"conversation": "x", "user": "Hi"}])
    assert (result.context_turns, [one.text for one in result.unmatched]) == (2, ["Hi"])
