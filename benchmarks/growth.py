"""How the time grows when one answer, one turn or one conversation is ten times as large.

python benchmarks/growth.py [WORKLOAD...]
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from click.testing import CliRunner
from measure import show

from treeaccept.cli import main

Records = list[dict[str, Any]]
GUARDED = """
id: shop
speech: free
primary_path: [order, cancel]
nodes:
  order: {role: root, meaning: An order, capability: get_order}
  cancel: {role: critical_child, meaning: Cancel it, capability: cancel_order, confirm: true, when: {status: pending}}
edges:
  - {from: order, to: cancel, invariants: {focus_object: order_id}}
"""


def say(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": text}


def call(number: int, name: str, arguments: dict[str, Any], result: Any) -> Records:
    asked = {"id": f"c{number}", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    answered = say("tool", json.dumps(result)) | {"tool_call_id": asked["id"]}
    return [{"role": "assistant", "content": None, "tool_calls": [asked]}, answered]


def told(result: Any, answer: str) -> Records:
    return [{"messages": [say("user", "Show me all."), *call(0, "list_all", {}, result), say("assistant", answer)]}]


def agent_loop(calls: int) -> Records:
    messages, records = [say("user", "Read every page.")], []
    for number in range(calls):
        asked, answered = call(number, "read_page", {"page": number}, {"words": number})
        reply = {"object": "chat.completion", "choices": [{"message": asked}]}
        records.append({"request": {"model": "m", "messages": list(messages)}, "response": reply})
        messages += [asked, answered]
    return records


def paths(count: int) -> Records:
    files = [f"src/part{number % 40}/file_{number}.py" for number in range(count)]
    return told(files, "The files are:\n" + "\n".join(f"- {file}" for file in files))


def tables(count: int) -> Records:
    rows = [{"order_id": f"A-{1000 + n}", "total": 10.25 + 3 * n, "items": n % 9 + 1} for n in range(10 * count)]
    lines = ["| {order_id} | ${total} | {items} |".format(**row) for row in rows]
    heading = "| Order | Total | Items |\n|---|---|---|\n"
    return told(rows, "\n\n".join(heading + "\n".join(lines[at : at + count]) for at in range(0, len(rows), count)))


def log(lines: int) -> Records:
    line = "2024-03-01 10:{:02}:{:02} INFO job-{} took {} ms"
    text = "\n".join(line.format(n // 60 % 60, n % 60, 7000 + n, 100 + n) for n in range(lines))
    return told(text, f"The log says:\n{text}")


def dates(count: int) -> Records:
    days = [str(date(2000, 1, 1) + timedelta(number)) for number in range(count)]
    return told(days, f"The days are {', '.join(days)}.")


def guarded_calls(count: int) -> Records:
    messages = [say("user", "Cancel my orders."), say("assistant", "Shall I cancel all your orders?")]
    messages.append(say("user", "Yes."))
    for number in range(0, count, 2):
        order = {"order_id": f"A-{1000 + number}"}
        messages += call(number, "get_order", order, order | {"status": "pending"})
        messages += call(number + 1, "cancel_order", order, order | {"status": "cancelled"})
    return [{"messages": [*messages, say("assistant", "They are all cancelled.")]}]


def unsourced_turns(count: int) -> Records:
    messages = []
    for number in range(count):
        order = {"order_id": f"A-{1000 + number}"}
        messages.append(say("user", f"Where is order {order['order_id']}?"))
        messages += call(number, "get_order", order, order | {"total": 20.5 + number})
        messages.append(say("assistant", f"It costs ${90000 + 7 * number}.13 and its parcel is ZX-{500000 + number}."))
    return [{"messages": messages}]


WORKLOADS: dict[Callable[[int], Records], int] = {  # each with its larger size
    agent_loop: 600,
    paths: 4000,
    tables: 360,
    log: 2200,
    dates: 8400,
    guarded_calls: 3000,
    unsourced_turns: 1000,
}


def timed(workload: Callable[[int], Records], size: int) -> tuple[float, int]:
    """The processor's seconds, without Python's start, and the bytes of the log."""
    with tempfile.TemporaryDirectory() as folder:
        file, tree = Path(folder, "log.jsonl"), Path(folder, "trees/shop.yaml")
        file.write_text("".join(json.dumps(record) + "\n" for record in workload(size)))
        tree.parent.mkdir()
        tree.write_text(GUARDED)
        command = ["run", "--trees", str(tree.parent), "--out", folder] if workload is guarded_calls else ["audit"]
        start = time.process_time()
        done = CliRunner().invoke(main, [*command, str(file), "--jobs", "1"], catch_exceptions=False)
        if done.exit_code not in (0, 1):
            raise SystemExit(done.output)
        return time.process_time() - start, file.stat().st_size


def growth(workload: Callable[[int], Records], size: int) -> list[object]:
    timed(workload, 4)  # imports and word lists are loaded once
    (short, small), (long, large) = timed(workload, size // 10), timed(workload, size)
    return [workload.__name__, size, short, long, large / small, long / short]


if __name__ == "__main__":
    chosen = {one: size for one, size in WORKLOADS.items() if one.__name__ in sys.argv[1:]} or WORKLOADS
    headers = ["workload", "size", "a tenth, s", "whole, s", "growth of the bytes", "growth of the time"]
    show("Ten times the size", headers, [growth(workload, size) for workload, size in chosen.items()])
