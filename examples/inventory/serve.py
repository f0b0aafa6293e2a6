"""The assistant over HTTP on loopback: python -m examples.inventory.serve [--port N] [--fault NAME]..."""

import argparse
import json
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .assistant import Assistant
from .faults import Fault


def server(port: int = 0, faults: Iterable[str] = ()) -> ThreadingHTTPServer:
    assistant = Assistant(faults)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = json.dumps(assistant(request)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    return Server(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve the example assistant.")
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--fault", action="append", default=[], choices=[fault.value for fault in Fault])
    arguments = parser.parse_args()
    with server(arguments.port, arguments.fault) as listening:
        print(f"Listening on http://127.0.0.1:{listening.server_port}", flush=True)
        listening.serve_forever()
