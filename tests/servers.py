"""Loopback servers, and the starter project to play against them."""

import json
import os
import runpy
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import treeaccept

STARTER = Path(treeaccept.__file__).parent / "authoring/starter/tree"
RECORDING = Path("reports/turns/orders.drive.jsonl")
PRONOUN = "and where is it now?"
KEY = "plain/words+only"  # that no pattern would take for a key
healthy = runpy.run_path(str(STARTER / "sample_assistant.py"))["reply"]


class Raw(NamedTuple):
    """A response as it is. With no status the connection is dropped."""

    status: int | None
    body: str = ""
    headers: dict | None = None


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.heads.append((self.path, self.headers))
        reply = self.server.reply(request)
        status, body, headers = reply if isinstance(reply, Raw) else (200, json.dumps(reply), None)
        if status:
            with suppress(ConnectionError):  # the client may have given up
                self.send_response(status)
                for name, value in {"Content-Length": len(body.encode()), **(headers or {})}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def running(server):
    server.url = "http://{}:{}".format(*server.server_address)
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    with server:
        try:
            yield server
        finally:
            server.shutdown()


def serving(reply, host="127.0.0.1"):
    """A server that answers with `reply(request)`, and keeps `requests` and their `heads`."""
    server = ThreadingHTTPServer((host, 0), Handler)
    server.socket.listen(128)
    server.reply, server.requests, server.heads = reply, [], []
    return running(server)


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, "refusal": None, **message}
    return {"object": "chat.completion", "choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


def start_project(cli):
    """The starter project in the current folder, with no results yet."""
    assert cli("init").exit_code == 0
    for file in Path("reports/turns").iterdir():
        file.unlink()


def recorded(file=RECORDING):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


def untimed(turns):
    return [{key: value for key, value in turn.items() if key != "seconds"} for turn in turns]


def routed():
    return json.loads(Path("reports/routing.json").read_text(encoding="utf-8"))["tasks"]


def routed_causes():
    return [(task["target"], task["defect_class"]) for task in routed()]


def all_written():
    return "".join(file.read_text(encoding="utf-8") for file in Path("reports").rglob("*") if file.is_file())


def process(*words, env=None, **options):
    command = [sys.executable, "-m", "treeaccept", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=os.environ | (env or {}), **pipes, **options)


def on_pronoun(trouble):
    return lambda request: trouble(request) if request["user"] == PRONOUN else healthy(request)


def answered():
    return sum("answer" in turn for turn in recorded())
