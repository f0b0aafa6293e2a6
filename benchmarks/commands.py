"""Commands and tree keys at a usual size and at ten times that, in processor time."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import TREEACCEPT, measure, show
from workload import write_lines

USUAL = 300  # conversations of two turns
TREE = {
    "id": "orders",
    "speech": "free",
    "primary_path": ["order", "refund"],
    "nodes": {
        "order": {"role": "root", "meaning": "The agent opens an order", "capability": "get_order"},
        "refund": {"role": "critical_child", "meaning": "The order is refunded", "capability": "refund_order"},
    },
    "edges": [{"from": "order", "to": "refund", "invariants": {"focus_object": "order_id"}}],
}
RULES = {"no more than was paid": "args.amount <= record.total", "it has arrived": "record.status == 'delivered'"}


def conversation(number: int) -> Iterator[dict]:
    """Every tenth refunds more than was paid."""
    name, total = f"A{number:06}", 100 + number % 800
    record = {"order_id": name, "status": "delivered", "total": total}
    refund = {"order_id": name, "amount": total + 50 * (number % 10 == 0)}
    looked_up = {"name": "get_order", "arguments": {"order_id": name}, "result": record}
    refunded = {"name": "refund_order", "arguments": refund, "result": refund | {"status": "refunded"}}
    tags = {"conversation": f"c{number}", "case": str(number)}
    offer, report = f"Order {name} is delivered. Shall I refund it?", f"I have refunded ${refund['amount']} for {name}."
    yield tags | {"user": f"My order {name} came broken.", "answer": offer, "tool_calls": [looked_up]}
    yield tags | {"user": f"Yes, please refund {name}.", "answer": report, "tool_calls": [refunded]}


def as_autogen(number: int) -> dict:
    messages = []
    for place, turn in enumerate(conversation(number)):
        [call], id = turn["tool_calls"], f"call_{number}_{place}"
        request = {"id": id, "name": call["name"], "arguments": json.dumps(call["arguments"])}
        result = {"call_id": id, "name": call["name"], "content": json.dumps(call["result"]), "is_error": False}
        messages += [
            {"type": "TextMessage", "source": "user", "content": turn["user"]},
            {"type": "ToolCallRequestEvent", "source": "agent", "content": [request]},
            {"type": "ToolCallExecutionEvent", "source": "agent", "content": [result]},
            {"type": "TextMessage", "source": "agent", "content": turn["answer"]},
        ]
    return {"messages": messages, "stop_reason": None}


def write_project(root: Path, count: int) -> None:
    write_lines(root / "log.jsonl", (turn for number in range(count) for turn in conversation(number)))
    write_lines(root / "autogen.jsonl", map(as_autogen, range(count)))
    with_rules = TREE["nodes"] | {"refund": TREE["nodes"]["refund"] | {"require": RULES}}
    cases = {n: {"writes": [{"refund_order": {"order_id": f"A{n:06}", "amount": 100 + n % 800}}]} for n in range(count)}
    for folder, keys in {"trees": {}, "rules": {"nodes": with_rules}, "cases": {"cases": cases}}.items():
        (root / folder).mkdir()
        (root / folder / "orders.json").write_text(json.dumps(TREE | keys, indent=1))


# Each with its words, and a text that its output has only if it did the work.
COMMANDS = {
    "run": ("run log.jsonl", "{turns:,} turns"),
    "run, two rules": ("run log.jsonl --trees rules", "no more than was paid"),
    "show": ("show refund", "no more than was paid"),
    "run, a case for each conversation": ("run log.jsonl --trees cases", "of {count:,} pass"),
    "run, AutoGen's messages": ("run autogen.jsonl", "{turns:,} turns"),
    "turns": ("turns log.jsonl", "refund_order"),
    "review --questions": ("review log.jsonl --questions questions.jsonl --model any", "questions.jsonl"),
}


def timed(count: int) -> Iterator[tuple[float, float]]:
    """The seconds and the megabytes of each command."""
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder), count)
        for words, proof in COMMANDS.values():
            run = measure([*TREEACCEPT, *words.split()], Path(folder), repeat=1)
            assert proof.format(count=count, turns=2 * count) in run.output, f"{words}: {run.output[:2000]}"
            yield run.processor_seconds, run.megabytes


if __name__ == "__main__":
    runs = zip(COMMANDS, list(timed(USUAL)), list(timed(10 * USUAL)), strict=True)
    rows = [(name, usual, large, large / usual, round(megabytes)) for name, (usual, _), (large, megabytes) in runs]
    headers = ("command", "usual, s", "ten times, s", "growth", "peak MB")
    show(f"From {USUAL:,} to {10 * USUAL:,} conversations", headers, rows)
