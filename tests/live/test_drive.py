"""`treeaccept drive` against servers and functions that misbehave."""

import base64
import itertools
import json
import signal
import socket
import threading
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


@pytest.fixture
def drive(cli):
    def drive(reply, *options):
        with serving(reply) as server:
            done = cli("drive", "--http", server.url, *options)
        done.requests = server.requests
        return done

    return drive


def on_pronoun(trouble):
    return lambda request: trouble(request) if request["user"] == PRONOUN else healthy(request)


def after(count, trouble):
    calls = itertools.count()
    return lambda request: healthy(request) if next(calls) < count else trouble(request)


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


@pytest.mark.parametrize("response", [Raw(401), Raw(404), Raw(302), Raw(429, "", {"Retry-After": 0})])
def test_a_server_that_will_not_serve_is_no_defect(drive, response):
    drive(healthy)
    before = RECORDING.read_bytes()
    done = drive(lambda _: response)
    assert (done.exit_code, str(response.status) in done.stderr, RECORDING.read_bytes()) == (2, True, before)


def test_an_unreachable_server_is_no_defect(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = cli("drive", "--http", f"http://127.0.0.1:{unheard.getsockname()[1]}/?key={KEY}")
    assert (done.exit_code, "cannot be reached" in done.stderr, KEY in done.output) == (2, True, False)
    assert not RECORDING.exists()


def test_a_server_that_dies_halfway_leaves_what_finished_and_nothing_stale(drive, cli):
    def die(_):
        server.shutdown()
        server.socket.close()
        return Raw(None)

    drive(healthy)
    with serving(after(3, die)) as server:
        assert cli("drive", "--http", server.url, "--concurrency", 1).exit_code == 2
    assert (answered(), len(recorded()), cli("run").exit_code) == (3, 4, 1)
    drive(healthy, "--failing")
    assert cli("run").exit_code == 0


@pytest.mark.parametrize("finished", [8, 9])
def test_a_wording_that_was_not_played_does_not_pass_with_its_family(drive, cli, finished):
    file = Path("paraphrase_families/orders.yaml")
    file.write_text(file.read_text().replace(PRONOUN, f"[{PRONOUN!r}, 'any news of it?']"))
    assert drive(after(finished, lambda _: Raw(401)), "--concurrency", 1).exit_code == 2
    assert (answered(), cli("run").exit_code) == (finished, 1)
    assert {defect_class for _, defect_class in routed_causes()} == {"loop_coverage_gap"}
    drive(healthy, "--failing")
    assert (answered(), len(recorded()), cli("run").exit_code) == (10, 10, 0)


@pytest.mark.parametrize(
    ("sent", "sigint"),
    [(signal.SIGINT, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_IGN)],
    ids=["ctrl-c", "sigterm", "sigterm to a background job"],
)
def test_an_interrupt_keeps_what_finished(drive, cli, sent, sigint):
    def interrupt(_):
        driving.send_signal(sent)
        over.wait(30)

    drive(healthy)
    over, before = threading.Event(), signal.signal(signal.SIGINT, sigint)
    with serving(after(3, interrupt)) as server:
        driving = process("drive", "--http", server.url, "--concurrency", 1)
        signal.signal(signal.SIGINT, before)
        output = driving.communicate(timeout=20)[0]
        over.set()
    assert (driving.returncode, "Recorded 3 of 8" in output, "Traceback" in output) == (130, True, False), output
    assert (len(server.requests), len(recorded()), cli("run").exit_code) == (4, 3, 1)


def test_a_recording_that_cannot_be_updated_stops_the_drive_early(drive):
    RECORDING.write_text("<<<<<<< HEAD\n")
    done = drive(healthy, "--concurrency", 1)
    assert (done.exit_code, f"{RECORDING.as_posix()}:1" in done.stderr, len(done.requests)) == (2, True, 2)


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
        ({"choices": []}, "error", "the reply has no `choices[0].message`"),
    ],
)
def test_openai_responses(cli, response, key, value):
    with serving(lambda _: response) as server:
        cli("drive", "--openai", server.url, "--model", "small")
    assert recorded()[0][key] == value
