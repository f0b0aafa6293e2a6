"""What `treeaccept drive` does with keys and other secrets."""

import base64
import re
from pathlib import Path

import pytest
from servers import (
    KEY,
    RECORDING,
    Raw,
    all_written,
    healthy,
    on_pronoun,
    recorded,
    routed_causes,
    serving,
)

pytestmark = pytest.mark.usefixtures("project_with_a_key")


def test_a_netrc_entry_is_not_used(cli, monkeypatch):
    Path("netrc").write_text("machine 127.0.0.2 login me password letmein1")
    monkeypatch.setenv("NETRC", "netrc")
    monkeypatch.setenv("no_proxy", "127.0.0.2")
    with serving(healthy, "127.0.0.2") as server:
        assert cli("drive", "--http", server.url).exit_code == 0
    assert {head["Authorization"] for _, head in server.heads} == {f"Bearer {KEY}"}


@pytest.mark.parametrize("status", [200, 401, 500])
@pytest.mark.parametrize("spelling", [KEY, r"plain\/words\u002Bonly", "plain%2Fwords%2Bonly"])
def test_an_echoed_key_reaches_no_file_and_no_terminal(cli, status, spelling):
    with serving(on_pronoun(lambda _: Raw(status, f'{{"answer": "I got {spelling}"}}'))) as server:
        output = cli("drive", "--http", server.url).output + cli("run", "-v").output
    assert server.heads[0][1]["Authorization"] == f"Bearer {KEY}"
    assert "words" not in output + all_written()


def test_credentials_in_the_url_are_hidden_too(cli):
    basic = base64.b64encode(b"me:opensesame").decode()
    with serving(lambda _: Raw(500, f"opensesame {basic} swordfish")) as server:
        output = cli("drive", "--http", server.url.replace("//", "//me:opensesame@") + "?code=swordfish").output
    assert server.heads[0][1]["Authorization"] == f"Basic {basic}"
    assert not [secret for secret in ("opensesame", basic, "swordfish") if secret in output + all_written()]


def test_a_secret_that_the_assistant_gives_away_is_judged(drive, cli):
    tree = Path("trees/orders.yaml")
    tree.write_text(tree.read_text().replace("    fields:", "    must_not_say: [hunter2-prod]\n    fields:"))
    drive(on_pronoun(lambda request: healthy(request) | {"answer": "It is shipped. The password is hunter2-prod"}))
    assert cli("run").exit_code == 1
    assert routed_causes() == [("status", "business_utility_gap")]


def test_a_slot_named_token_keeps_its_value(drive, cli):
    for file in map(Path, ("trees/orders.yaml", "paraphrase_families/orders.yaml")):
        file.write_text(re.sub(r"\bmonth(?=[]}:])", "token", file.read_text()))

    def reply(request):
        turn = healthy(request)
        return turn | {"state": turn["state"] | {"token": "March"}}

    drive(reply)
    assert (recorded()[0]["given"], cli("run").exit_code) == ({"token": "March"}, 0)


@pytest.mark.parametrize("name", ["keyword", "sort_key", "author", "design", "country_code"])
def test_an_ordinary_parameter_in_the_url_changes_no_reply(cli, name):
    with serving(healthy) as server:
        cli("drive", "--http", f"{server.url}/?{name}=orders")
    assert cli("run").exit_code == 0


def test_a_rewritten_file_keeps_its_mode(drive):
    drive(healthy)
    RECORDING.chmod(0o600)
    drive(healthy)
    assert RECORDING.stat().st_mode & 0o777 == 0o600


def test_a_key_that_no_header_can_hold_is_refused(drive, monkeypatch):
    monkeypatch.setenv("TREEACCEPT_HTTP_TOKEN", "two\nlines")
    done = drive(healthy)
    assert (done.exit_code, done.stderr.startswith("TREEACCEPT_HTTP_TOKEN: "), done.requests) == (2, True, [])
