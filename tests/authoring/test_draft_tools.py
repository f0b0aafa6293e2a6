"""`draft` adds its guesses about tools to treeaccept.yaml."""

import pytest
from agent_logs import call, chat, turn, write_log

from treeaccept.settings import load_config

GUESSES = {"cancel_order": "write", "get_order": "read", "select: seat #1": None}


@pytest.fixture
def drafted(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)

    def talk(id):
        turns = (turn("Please", call(name, order_id=id), "Right.") for name in reversed(GUESSES))
        return chat(*turns)

    write_log(tmp_path / "log.jsonl", *(talk(f"A-{number}") for number in range(100, 104)))

    def draft(settings=None, *options):
        if settings is not None:
            (tmp_path / "treeaccept.yaml").write_bytes(settings.encode())
        return cli("draft", "log.jsonl", *options), (tmp_path / "treeaccept.yaml").read_bytes().decode()

    return draft


def told(folder):
    return {name: tool.does for name, tool in load_config(folder).tools.items()}


def test_each_guess_is_written_for_review_and_only_once(drafted, tmp_path):
    result, settings = drafted()
    assert "Wrote treeaccept.yaml" in result.stdout
    assert told(tmp_path) == GUESSES
    assert settings.count("# REVIEW") == 3
    assert drafted(None, "--id", "second")[1] == settings


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "# only a comment",
        "out: o  # mine",
        "\ufeff# мой\r\nout: o\r\n\r\n# the end\r\n",
        "---\n  out: o\n...\n",
        "{out: o}",
        "tools:\nout: o\n",
        "tools:",
        "tools: {}\n",
        "tools: {crm: {does: read}}  # mine\n",
        "tools:  # mine\n    # why\n    crm:\n      does: read\nout: o\n",
    ],
)
def test_every_byte_of_the_users_file_stays(drafted, tmp_path, settings):
    _, after = drafted(settings)
    assert any(after.startswith(settings[:cut]) and after.endswith(settings[cut:]) for cut in range(len(settings) + 1))
    assert told(tmp_path) == GUESSES | ({"crm": "read"} if "crm" in settings else {})
    assert "\r" not in settings or after.count("\r\n") == after.count("\n")


def test_what_the_user_said_is_not_changed(drafted, tmp_path):
    drafted("tools:\n  get_order: {does: write}\n")
    assert told(tmp_path) == GUESSES | {"get_order": "write"}


def test_a_file_with_no_place_for_them_is_left_alone(drafted, tmp_path):
    result, after = drafted("tools: null\n")
    assert "treeaccept.yaml:1: the log's tools cannot be added here" in result.stderr
    assert (after, (tmp_path / "trees").exists()) == ("tools: null\n", False)
