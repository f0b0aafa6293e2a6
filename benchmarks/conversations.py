"""`show` and the HTML report on an agent's log: at a usual size, at ten times that, and with 1 MB tool results."""

import os
import tempfile
from pathlib import Path

from measure import TREEACCEPT, measure, show
from workload import write_lines

TREE = """\
id: orders
primary_path: [order, cancel]
speech: free
nodes:
  order: {role: root, meaning: The agent opens an order, capability: get_order, must_say: [order]}
  cancel: {role: critical_child, meaning: The order is cancelled, capability: cancel_order, must_say: [order]}
edges:
  - {from: order, to: cancel, invariants: {focus_object: order_id, scope: shop}}
"""
SIZES = ((1_000, 2_000), (10_000, 2_000), (10, 1_000_000), (100, 1_000_000))  # conversations; bytes of one result
ITEM_BYTES = 100


def conversation(number: int, result_bytes: int) -> list[dict]:
    """Every fifth loses the shop, and in every fifth the cancellation fails, each time in other words."""
    order = {"order_id": f"A{number:06}", "shop": f"shop_{number % 97}"}
    items = [
        {"sku": f"K{number}-{line}", "name": "Oak desk with two drawers", "price": 100 + line, "status": "packed"}
        for line in range(result_bytes // ITEM_BYTES)
    ]
    looked_up = {"name": "get_order", "arguments": order, "result": order | {"items": items}}
    cancelled = {"name": "cancel_order", "arguments": order, "result": order | {"status": "cancelled"}}
    if number % 5 == 1:
        cancelled["arguments"] = {"order_id": order["order_id"]}
    elif number % 5 == 2:
        cancelled["result"] = f"Error: order {order['order_id']} has left the warehouse"
    name = order["order_id"]
    turns = [
        {"user": "Hello, I need help.", "answer": "Of course. Which order is it about?", "tool_calls": []},
        {"user": f"It is {name} at {order['shop']}.", "answer": f"I have order {name}.", "tool_calls": [looked_up]},
        {"user": f"Please cancel {name}.", "answer": f"Here is the news on order {name}.", "tool_calls": [cancelled]},
        {"user": "Thank you.", "answer": "You are welcome.", "tool_calls": []},
    ]
    return [{"conversation": f"c{number}", **turn} for turn in turns]


with tempfile.TemporaryDirectory() as folder:
    root, rows = Path(folder), []
    os.environ["XDG_CACHE_HOME"] = str(root / "cache")
    (root / "trees").mkdir()
    (root / "trees" / "orders.yaml").write_text(TREE)
    for count, result_bytes in SIZES:
        log = write_lines(
            root / "log.jsonl", (t for number in range(count) for t in conversation(number, result_bytes))
        )
        commands = {
            "run": ["run", log],
            "run --report .html": ["run", log, "--report", "report.html"],
            "show": ["show", "order->cancel"],
            "show --limit 100": ["show", "order->cancel", "--limit", 100],
        }
        for name, words in commands.items():
            found = measure([*TREEACCEPT, *words], root)
            page = (root / "report.html").stat().st_size / 1e6 if "html" in name else None
            rows.append((count, log.stat().st_size / 1e6, name, found.seconds, found.megabytes, page))
show("Seeing the failures", ("conversations", "log, MB", "command", "seconds", "memory, MB", "page, MB"), rows)
