"""`treeaccept drive` against servers that misbehave."""

import itertools
import json
import socket
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from servers import (
    KEY,
    PRONOUN,
    RECORDING,
    Raw,
    answered,
    healthy,
    on_pronoun,
    process,
    recorded,
    routed_causes,
    serving,
)

pytestmark = pytest.mark.usefixtures("project_with_a_key")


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
