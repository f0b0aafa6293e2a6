"""Headers, bodies, cookies and streams, against servers on this machine."""

import json
from pathlib import Path

import pytest
from servers import Raw, all_written, healthy, recorded, serving

from treeaccept.live.body import Body

pytestmark = pytest.mark.usefixtures("project_with_a_key")
SECRET = "open/sesame+now"
HEADER = ("--header", "X-Bank: ${BANK_KEY}")


@pytest.fixture(autouse=True)
def bank_key(monkeypatch):
    monkeypatch.setenv("BANK_KEY", SECRET)


def stream(*events, end="\n\n"):
    lines = [event if isinstance(event, str) else f"data: {json.dumps(event, ensure_ascii=False)}" for event in events]
    return Raw(200, end.join(lines) + end, {"Content-Type": "text/event-stream; charset=utf-8"})


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def body(template):
    Path("body.json").write_text(template if isinstance(template, str) else json.dumps(template), encoding="utf-8")
    return "--body", "body.json"


def test_headers_are_sent(cli):
    with serving(healthy) as server:
        cli("drive", "--http", server.url, *HEADER, "--header", "authorization:Token ${BANK_KEY}")
    sent = {(head["X-Bank"], *head.get_all("Authorization")) for _, head in server.heads}
    assert sent == {(SECRET, f"Token {SECRET}")}
    assert cli("run").exit_code == 0


@pytest.mark.parametrize("header", [HEADER[1], f"X-Api-Key: {SECRET}", f"Authorization: Bearer {SECRET}"])
@pytest.mark.parametrize(
    "reply",
    [
        {"answer": f"Got {SECRET}", "state": {SECRET: [SECRET]}},
        Raw(401, f"bad {SECRET}"),
        Raw(500, "." * 1992 + SECRET),
        stream({"answer": "Got " + SECRET[:4]}, {"answer": SECRET[4:]}),
    ],
)
def test_an_echoed_header_reaches_no_file_and_no_terminal(drive, header, reply):
    shown = drive(lambda _: reply, "--header", header).output + all_written()
    assert "sesame" not in shown
    assert "[secret]" in shown or reply.status == 500


def test_a_redirect_takes_no_header_elsewhere(drive):
    with serving(healthy) as other:
        done = drive(lambda _: Raw(307, "", {"Location": other.url}), *HEADER)
    assert (done.exit_code, other.requests) == (2, [])


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("X-Key: ${NO_SUCH}", "NO_SUCH: is not set"),
        (f"Bearer {SECRET}", "is no header"),
        (f"X-Key: {SECRET}\nHost: other", "is no header"),
        ("X-Key: ", "single quotes"),
        ("X-Key: $BANK_KEY", "${NAME}"),
    ],
)
def test_a_bad_header_is_refused_unquoted(drive, header, told):
    done = drive(healthy, "--header", header)
    assert (done.exit_code, done.requests) == (2, [])
    assert told in done.output and SECRET not in done.output


def test_a_body_carries_the_session_of_its_own_conversation(drive):
    def reply(request):  # the id comes with the first reply only
        return {"answer": "Hi", **({} if request["session"] else {"meta": {"session-id": request["id"]}})}

    template = {"text": "{user}", "session": "{reply.meta.session-id}", "id": "web-{conversation}", "old": "{history}"}
    requests = drive(reply, *body(template)).requests
    assert any(request["old"] for request in requests)
    assert all(request["session"] == (request["id"] if request["old"] else None) for request in requests)


def test_a_value_of_a_reply_lasts_until_another_has_it():
    template = Body('{"text": "{user}", "id": "{reply.ids.0}"}', "body.json")
    sent = []
    for reply in ({"ids": [1]}, {}, {"ids": [2]}):
        template.remember("c", [reply])
        sent.append(template.filled({"conversation": "c", "user": "Hi", "history": []})["id"])
    assert sent == [1, 1, 2]


def test_the_users_text_stays_one_string(drive, monkeypatch):
    odd = 'say "hi" \\ ${BANK_KEY} {history}'
    monkeypatch.setattr(
        "treeaccept.live.play.Play.request", lambda _: {"conversation": "c", "user": odd, "history": []}
    )
    requests = drive(lambda _: "Hi", *body({"a": ["{user}"], "b": "Q: {user}", "m": "{messages}"})).requests
    assert requests[0] == {"a": [odd], "b": f"Q: {odd}", "m": [{"role": "user", "content": odd}]}


def test_a_secret_in_the_body_is_hidden_too(drive):
    done = drive(lambda request: request["key"], *body({"text": "{user}", "key": "${BANK_KEY}"}))
    assert (done.requests[0]["key"], recorded()[0]["answer"]) == (SECRET, "[secret]")


@pytest.mark.parametrize(
    ("template", "told"),
    [
        ('{\n"text": "{usr}"}', "body.json:2: `{usr}` is unknown; did you mean `user`?"),
        ('{\n"text": {user}}', "body.json:2: is not valid JSON"),
        ('{"text": "{{user}}"}', "double braces"),
        ('{"text": "hello"}', "no place for what the user says"),
        ('{"text": "{user}", "s": "{reply.a[}"}', "no valid path"),
    ],
)
def test_a_bad_body_is_refused(drive, template, told):
    done = drive(healthy, *body(template))
    assert (done.exit_code, done.requests) == (2, [])
    assert told in done.output


def test_each_conversation_has_its_own_cookies(cli):
    def reply(request):
        cookie = {"Set-Cookie": f"sid={request['conversation']}/a==; Path=/; Secure; HttpOnly"}
        return Raw(200, json.dumps(healthy(request)), {} if request["history"] else cookie)

    with serving(reply) as server:
        cli("drive", "--http", server.url, "--concurrency", "1")
    expected = [f"sid={request['conversation']}/a==" if request["history"] else None for request in server.requests]
    assert [head["Cookie"] for _, head in server.heads] == expected


def test_a_streamed_assistant_is_accepted(drive, cli):
    def reply(request):
        result = healthy(request)
        letters = [{"answer": letter, "intent": result.get("intent")} for letter in result.pop("answer")]
        return stream(": waiting", *letters, result, "data: [DONE]", end="\r\n\r\n")

    drive(reply)
    assert cli("run").exit_code == 0


FIND = {"name": "find", "arguments": {"id": 7}}
CHUNKS = [
    chunk(role="assistant", content="Looking."),
    chunk(tool_calls=[{"index": 0, "id": "a", "function": {"name": "find", "arguments": '{"id"'}}]),
    chunk(tool_calls=[{"index": 1, "id": "b", "function": {"name": "ping", "arguments": ""}}]),
    chunk(tool_calls=[{"index": 0, "function": {"arguments": ": 7}"}}]),
]
PING = {"name": "ping", "arguments": {}}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["data: It is", "data:  42", "event: ping\ndata: 1", "data: .\ndata: null"], {"answer": "It is 42.\nnull"}),
        (["data: Done.", "data: Done."], {"answer": "Done."}),
        (["data: It", "data: It is", "data: It is so."], {"answer": "It is so."}),
        (["data: 1", "data: 1"], {"answer": "11"}),
        (['data: "a\\n"', 'data: "b"'], {"answer": "a\nb"}),
        ([{"answer": "a\u2028"}, {"answer": "bc"}, {"answer": "a\u2028bc"}], {"answer": "a\u2028bc"}),
        (
            [{"rows": [1], "state": {"a": 1}}, {"rows": [2], "state": {"b": 2}, "tool_calls": []}],
            {"rows": [1, 2], "state": {"a": 1, "b": 2}, "tool_calls": []},
        ),
        (
            [{"tool_calls": [FIND | {"id": "a"}]}, {"tool_calls": [{"id": "a", "name": "find", "result": "ok"}]}],
            {"tool_calls": [FIND | {"result": "ok"}]},
        ),
        ([{"answer": "Half"}, 'event: error\ndata: {"message": "boom"}'], {"answer": "Half", "error": "boom"}),
        ([*CHUNKS, chunk("tool_calls")], {"answer": None, "asides": ["Looking."], "tool_calls": [FIND, PING]}),
        (
            [
                *CHUNKS,
                chunk(role="tool", tool_call_id="a", content="ok"),
                chunk(content="Do"),
                chunk("stop", content="ne"),
            ],
            {"answer": "Done", "tool_calls": [FIND | {"result": "ok"}, PING]},
        ),
        ([chunk("stop", content="Hi"), {"choices": [], "usage": {"total_tokens": 9}}], {"answer": "Hi", "tokens": 9}),
    ],
)
def test_events_add_up(drive, events, expected):
    drive(lambda _: stream(*events))
    assert {key: recorded()[0].get(key) for key in expected} == expected


def test_each_event_is_read_through_the_projects_paths(drive):
    Path("treeaccept.yaml").write_text("read:\n  answer: \"event == 'word' && text || null\"\n", encoding="utf-8")
    named = (("word", "Good "), ("thought", "hm"), ("word", "day"))
    events = [f'event: {name}\ndata: {{"text": "{text}", "id": 5}}' for name, text in named]
    done = drive(lambda _: stream(*events), *body({"text": "{user}", "id": "{reply.id}"}))
    assert recorded()[0]["answer"] == "Good day"
    assert {request["id"] for request in done.requests} == {None, 5}


@pytest.mark.parametrize(("events", "told"), [([": hm"], "no events"), ([{"answer": "a"}, 'data: {"ans'], "cut off")])
def test_a_broken_stream_is_no_answer(drive, events, told):
    done = drive(lambda _: stream(*events))
    assert done.exit_code == 2 and told in done.output


def test_a_stream_that_stays_open_ends_at_done(drive):
    events = stream({"answer": "Hi"}, "data: [DONE]")
    drive(lambda _: events._replace(headers=events.headers | {"Content-Length": 9999}))
    assert recorded()[0]["answer"] == "Hi"
