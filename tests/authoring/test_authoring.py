"""`init` and `new`."""

from pathlib import Path

import pytest
from ux import JOURNEY, loaded, save


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def test_the_starter_is_clean_and_accepted(cli, monkeypatch):
    assert cli("init", "my bot").exit_code == 0
    monkeypatch.chdir("my bot")
    assert cli("lint").exit_code == cli("run").exit_code == 0


def test_the_starter_journey_is_clean_and_keeps_to_the_ui(cli):
    assert cli("init", "--journeys").exit_code == cli("lint").exit_code == 0
    assert "normal UI" in loaded("profiles/customer.json")["constraints"][0]


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        ("init", "sample_assistant.py"),
        ("init --journeys", "profiles/customer.json"),
        ("new tree x", "paraphrase_families/x.yaml"),
        ("new profile x", "profiles/x.json"),
        ("new journey x", "journeys/x.json"),
        ("new journey remind", "journeys/under-another-name.json"),
    ],
)
def test_nothing_is_written_where_a_file_or_an_id_is_taken(cli, command, mine):
    save(mine, JOURNEY if "journeys" in mine else "wordings: {}")
    before = contents()
    done = cli(*command.split())
    assert (done.exit_code, mine in done.stderr, contents()) == (2, True, before)


@pytest.mark.parametrize("name", ["refunds", "no", "007", "возврат", "../a: b #\\1"])
def test_a_new_tree_is_clean(cli, name):
    assert cli("new", "tree", name).exit_code == cli("lint").exit_code == 0
    assert sorted(file.parent.name for file in contents()) == ["paraphrase_families", "trees"]
    assert cli("plan", "--scenario", name).exit_code == 0


def test_a_profile_and_a_journey_from_flags(cli):
    assert cli("new", "profile", "clerk", "--role", "Clerk", "--goal", "Get paid").exit_code == 0
    flags = ["--task", "Открой счёт", "--task", "Отправь", "--pass", "It is listed.", "--fail", "It is listed twice."]
    assert cli("new", "journey", "remind", "--title", "Remind", *flags, "--blocker", "It is listed.").exit_code == 0
    assert cli("lint").exit_code == 0
    journey = loaded("journeys/remind.json")
    assert (journey["title"], journey["testerProfile"]) == ("Remind", "clerk")
    assert [task["instruction"] for task in journey["tasks"]] == ["Открой счёт", "Отправь"]
    assert loaded("profiles/clerk.json")["goals"] == ["Get paid"]


def test_a_draft_is_filled_in_and_flags_win(cli):
    draft = {"title": "Old", "app": {"name": "Ledger"}, "tasks": "Send it.", "tags": "billing", "data": {"n": 1}}
    save("draft.json", draft | {"passCriteria": ["Sent.", {"id": "sent", "statement": "Listed."}], "objective": None})
    assert (
        cli("new", "journey", "x", "--input", "draft.json", "--title", "New", "--base-url", "http://a").exit_code == 0
    )
    journey = loaded("journeys/x.json")
    assert (journey["title"], journey["tags"], journey["data"]) == ("New", ["billing"], {"n": 1})
    assert journey["app"] == {"name": "Ledger", "baseUrl": "http://a"}
    assert [criterion["id"] for criterion in journey["passCriteria"]] == ["sent-2", "sent"]
    assert "too generic" in cli("lint").output  # the fail criterion that was filled in


@pytest.mark.parametrize(
    ("words", "draft", "told"),
    [
        (["journey", "../x"], {}, "make it match"),
        (["journey", "x"], {"pasCriteria": ["a"]}, "did you mean `passCriteria`"),
        (["journey", "x"], {"tasks": [5]}, "`tasks`"),
        (["journey", "x"], {"title": {"a": 1}}, "`title`"),
        (["profile", "x"], [], "not a JSON object"),
        (["profile", "x"], "{", "cut off"),
    ],
)
def test_a_bad_draft_writes_nothing(cli, words, draft, told):
    save("draft.json", draft)
    done = cli("new", *words, "--input", "draft.json")
    assert (done.exit_code, told in done.stderr, len(contents())) == (2, True, 1)


def test_a_tree_needs_a_name(cli):
    assert (cli("new", "tree", " ").exit_code, contents()) == (2, {})
