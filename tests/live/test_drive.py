"""`treeaccept drive` against servers and functions that misbehave."""

import base64
import itertools
import json
import re
import socket
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from servers import (
    PRONOUN,
    RECORDING,
    Raw,
    all_written,
    completion,
    healthy,
    process,
    recorded,
    routed_causes,
    serving,
    start_project,
)

KEY = "plain/words+only"  # that no pattern would take for a key


@pytest.fixture(autouse=True)
def starter(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "TREEACCEPT_HTTP_TOKEN"):
        monkeypatch.setenv(name, KEY)
    start_project(cli)


def on_pronoun(trouble):
    return lambda request: trouble(request) if request["user"] == PRONOUN else healthy(request)


def answered():
    return sum("answer" in turn for turn in recorded())


def test_the_request_carries_history_and_a_new_conversation_on_each_run(drive):
    first, second = drive(healthy, "--concurrency", 1).requests, drive(healthy).requests
    assert first[1] == first[1] | {"conversation": first[0]["conversation"], "turn": 2, "given": {"order": "A-1001"}}
    assert first[1]["history"][0]["answer"] == "Your orders in March: A-1001."
    assert len({request["conversation"] for request in first + second}) == 8
    assert len(recorded()) == 8


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        (lambda _: time.sleep(2), "timed out after 0.7 s"),
        (lambda _: Raw(500, "oops"), "HTTP 500: oops"),
        (lambda _: Raw(503), "HTTP 503"),
        (lambda _: Raw(200, '{"answer": '), "not JSON"),
        (lambda _: Raw(204), "not JSON"),
        (lambda _: Raw(200, "{", {"Content-Length": 99}), "the connection broke"),
        (lambda _: Raw(None), "the connection broke"),
        (lambda _: [1], "not an object or a text"),
        (lambda _: {"state": 5}, "no turn result"),
    ],
)
def test_a_failed_turn_is_recorded_once_and_is_one_task(drive, cli, trouble, told):
    drive(healthy)
    done = drive(on_pronoun(trouble), "--timeout", 0.7)
    assert (done.exit_code, len(done.requests), answered()) == (0, 8, 7)
    assert told in done.output
    assert cli("run").exit_code == 1
    assert routed_causes() == [("status", "runtime_capability_gap")]


@pytest.mark.parametrize("call", [1, 3, 5, 7])
def test_a_failed_opening_ends_its_conversation_and_is_one_task(drive, cli, call):
    calls = itertools.count(1)
    done = drive(lambda request: Raw(500) if next(calls) == call else healthy(request), "--concurrency", 1)
    assert (len(done.requests), cli("run").exit_code) == (7, 1)
    assert routed_causes() == [("orders", "runtime_capability_gap")]


@pytest.mark.parametrize(
    ("status", "header", "spell"),
    [
        (429, "Retry-After", lambda: "0.4"),
        (503, "retry-after-ms", lambda: "400"),
        (429, "Retry-After", lambda: formatdate(time.time() + 1.5, usegmt=True)),
        (429, "Retry-After", lambda: "soon"),
    ],
)
def test_a_refused_turn_is_sent_again_after_the_wait(drive, cli, status, header, spell):
    times = []

    def reply(request):
        times.append(time.monotonic())
        return Raw(status, "", {header: spell()}) if len(times) == 1 else healthy(request)

    done = drive(reply, "--concurrency", 1)
    assert times[1] - times[0] >= 0.39
    assert (len(done.requests), done.requests[0], cli("run").exit_code) == (9, done.requests[1], 0)


def test_a_date_without_a_zone_is_gmt():
    with serving(lambda _: Raw(429, "", {"Retry-After": time.asctime(time.gmtime(time.time() + 3600))})) as server:
        driving = process("drive", "--http", server.url, "--concurrency", 1, env={"TZ": "EAST-9"})
        assert "keeps answering 429" in driving.communicate(timeout=60)[0]
    assert len(server.requests) == 1


def test_a_rate_limit_is_outwaited_while_other_turns_get_through(drive, cli):
    calls = itertools.count()
    refusal = Raw(429, "", {"Retry-After": 0})
    done = drive(lambda request: refusal if next(calls) % 7 else healthy(request), "--repeat", 5)
    assert (done.exit_code, cli("run").exit_code) == (0, 0)


@pytest.mark.parametrize(
    ("response", "told", "most_requests"),
    [
        *((Raw(status, "its own words"), f"{status} (its own words)", 1) for status in (302, 401, 402, 404, 407)),
        (Raw(429, '{"error": {"code": "insufficient_quota"}}'), "insufficient_quota", 1),
        (Raw(429, "slow down", {"Retry-After": 0}), "429 (slow down)", 8),
        (Raw(502, "Bad gateway"), "HTTP 502: Bad gateway", 4),
        (Raw(400, "no such model"), "HTTP 400: no such model", 4),
        (Raw(200, "<html>Sign in</html>"), "Sign in", 4),
        ({"error": "overloaded"}, "overloaded", 8),
        ({"data": {"text": "Hi"}}, "under `read:`", 8),
    ],
)
def test_with_no_usable_reply_the_drive_stops_and_replaces_nothing(drive, response, told, most_requests):
    drive(healthy)
    before = RECORDING.read_bytes()
    done = drive(lambda _: response, "--repeat", 50, "--concurrency", 1)
    assert (done.exit_code, told in done.stderr, RECORDING.read_bytes()) == (2, True, before)
    assert len(done.requests) <= most_requests


def test_a_wrong_function_replaces_nothing(drive, cli):
    drive(healthy)
    before = RECORDING.read_bytes()
    done = cli("drive", "--python", "os.path:basename")
    assert (done.exit_code, "TypeError" in done.stderr, RECORDING.read_bytes()) == (2, True, before)


def test_an_assistant_that_fails_only_on_its_commonest_opening_has_a_defect(drive, cli):
    done = drive(lambda r: Raw(500) if r["user"].startswith("Show") else healthy(r), "--repeat", 2, "--concurrency", 1)
    assert (done.exit_code, len(done.requests), cli("run").exit_code) == (0, 10, 1)
    assert routed_causes() == [("orders", "runtime_capability_gap")]


def test_a_proxy_from_the_environment_is_used_and_its_refusal_is_no_defect(cli, monkeypatch):
    with serving(lambda _: Raw(407, "who is me:letmein1?")) as proxy, serving(healthy, "127.0.0.2") as server:
        monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//me:letmein1@"))
        monkeypatch.setenv("no_proxy", "")
        done = cli("drive", "--http", server.url)
    assert (done.exit_code, "407 (who is me:[secret]?)" in done.stderr, server.requests) == (2, True, [])


def test_a_netrc_entry_is_not_used(cli, monkeypatch):
    Path("netrc").write_text("machine 127.0.0.2 login me password letmein1")
    monkeypatch.setenv("NETRC", "netrc")
    monkeypatch.setenv("no_proxy", "127.0.0.2")
    with serving(healthy, "127.0.0.2") as server:
        assert cli("drive", "--http", server.url).exit_code == 0
    assert {head["Authorization"] for _, head in server.heads} == {f"Bearer {KEY}"}


def test_an_unreachable_server_is_no_defect(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = cli("drive", "--http", f"http://127.0.0.1:{unheard.getsockname()[1]}/?key={KEY}")
    assert (done.exit_code, "cannot be reached" in done.stderr, KEY in done.output) == (2, True, False)
    assert not RECORDING.exists()


def test_a_recording_that_cannot_be_updated_stops_the_drive_early(drive):
    RECORDING.write_text("<<<<<<< HEAD\n")
    done = drive(healthy, "--concurrency", 1)
    assert (done.exit_code, f"{RECORDING.as_posix()}:1" in done.stderr, len(done.requests)) == (2, True, 0)


def test_a_changed_wording_leaves_no_old_result(drive):
    drive(healthy)
    file = Path("paraphrase_families/orders.yaml")
    file.write_text(file.read_text().replace(PRONOUN, "any news of it?"))
    drive(healthy)
    assert (len(recorded()), PRONOUN in RECORDING.read_text()) == (8, False)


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


def test_repeat_shows_a_flaky_row(drive, cli):
    luck = iter([{}, {"state": {}}, {}])
    drive(on_pronoun(lambda request: healthy(request) | next(luck)), "--repeat", 3)
    assert cli("run").exit_code == 1
    [scenario] = json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["scenarios"]
    [edge] = [row for row in scenario["rows"] if (row["id"], row["family"]) == ("orders->status", "pronoun_followup")]
    assert (edge["status"], edge["passed"], edge["samples"]) == ("partial", 2, 3)
    drive(healthy)
    assert len(recorded()) == 8


def test_replies_of_another_shape_are_read_through_read(drive, cli):
    def wrapped(request):
        return {"data": healthy(request), "node": "ours to say", "review": {"useful": False}}

    assert "under `read:`" in drive(lambda _: {"data": {}}).stderr
    paths = {key: f"data.{key}" for key in ("answer", "intent", "state", "fields", "evidence")}
    Path("treeaccept.yaml").write_text(json.dumps({"read": paths}))
    drive(wrapped)
    assert cli("run").exit_code == 0


def test_read_is_applied_only_once(drive, cli):
    Path("treeaccept.yaml").write_text(json.dumps({"read": {"heuristic": "source == 'fallback'"}}))
    drive(lambda request: healthy(request) | {"source": "fallback"})
    assert cli("run").exit_code == 1


FUNCTION = f"""
import asyncio, sys, time
from sample_assistant import reply

KEYWORD bot(request):
    if request["user"] == {PRONOUN!r}:
        TROUBLE
    return reply(request)
"""


@pytest.mark.parametrize(
    ("keyword", "trouble", "told"),
    [
        ("def", "time.sleep(600)", "timed out after 0.7 s"),
        ("def", "1 / 0", "ZeroDivisionError"),
        ("def", "sys.exit(0)", "SystemExit"),
        ("async def", "await asyncio.sleep(600)", "timed out after 0.7 s"),
        ("async def", "sys.exit(0)", "SystemExit"),
        ("async def", "raise asyncio.CancelledError", "CancelledError"),
    ],
)
def test_a_function_that_hangs_or_raises_fails_its_turn_only(keyword, trouble, told):
    Path("bot.py").write_text(FUNCTION.replace("KEYWORD", keyword).replace("TROUBLE", trouble))
    driving = process("drive", "--python", "bot:bot", "--timeout", 0.7)
    assert told in driving.communicate(timeout=60)[0]
    assert (driving.returncode, answered(), len(recorded())) == (0, 7, 8)


@pytest.mark.parametrize("source", ["", "reply = 5", "raise SystemExit(0)"])
def test_a_function_that_cannot_be_had_is_refused(source):
    Path("bot.py").write_text(source)
    driving = process("drive", "--python", "bot:reply")
    assert "name it as module:function" in driving.communicate(timeout=60)[0]
    assert driving.returncode == 2


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
def test_openai_gets_the_conversation_so_far(cli, path):
    with serving(lambda request: completion(f"reply {len(request['messages'])}")) as server:
        cli("drive", "--openai", server.url + path, "--model", "small", "--concurrency", 1)
    assert {(path, head["Authorization"]) for path, head in server.heads} == {("/v1/chat/completions", f"Bearer {KEY}")}
    assert server.requests[1]["model"] == "small"
    assert [(message["role"], message["content"]) for message in server.requests[1]["messages"]] == [
        ("user", "Show my orders from March"),
        ("assistant", "reply 1"),
        ("user", "What is the status of order A-1001?"),
    ]
    assert [turn["answer"] for turn in recorded()] == ["reply 1", "reply 3"] * 4


def test_the_system_prompt_is_sent_with_each_turn_and_recorded_with_the_first(cli):
    Path("prompt.txt").write_text("Будь краток.", encoding="utf-8")
    with serving(lambda _: completion("Hi")) as server:
        cli("drive", "--openai", server.url, "--model", "small", "--system", "prompt.txt")
        missing = cli("drive", "--openai", server.url, "--model", "small", "--system", "none.txt")
    assert [request["messages"][0] for request in server.requests] == [
        {"role": "system", "content": "Будь краток."}
    ] * 8
    assert [turn.get("system") for turn in recorded()] == ["Будь краток.", None] * 4
    assert (missing.exit_code, missing.stderr.startswith("none.txt: ")) == (2, True)


CALL = {"name": "find", "arguments": '{"month": "March"}'}
FOUND = [{"name": "find", "arguments": {"month": "March"}}]


@pytest.mark.parametrize(
    ("response", "key", "value"),
    [
        (completion([{"type": "text", "text": "Hi"}]), "answer", "Hi"),
        (completion(None, refusal="No."), "error", "No."),
        (completion("Half", "length"), "error", "the model stopped: length"),
        (completion(None, tool_calls=[{"id": "1", "type": "function", "function": CALL}]), "tool_calls", FOUND),
        (completion(None, "function_call", function_call=CALL), "tool_calls", FOUND),
        (completion("Hi"), "finish_reason", "stop"),
    ],
)
def test_openai_responses(cli, response, key, value):
    with serving(lambda _: response) as server:
        cli("drive", "--openai", server.url, "--model", "small")
    assert recorded()[0][key] == value
