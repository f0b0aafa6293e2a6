"""A stand-in for your assistant: treeaccept drive --python sample_assistant:reply"""

import os
import re

ORDERS = [{"order": "A-1001", "month": "March", "status": "shipped"}]


def reply(request):
    """Takes `user`, and `history` with the earlier turn results. Gives a turn result: what happened, not a verdict."""
    user, history = request["user"], request["history"]
    state = dict(history[-1]["state"]) if history else {}

    if month := re.search(r"March|April", user):
        rows = [row for row in ORDERS if row["month"] == month[0]]
        return {
            "answer": f"Your orders in {month[0]}: {', '.join(row['order'] for row in rows) or 'none'}.",
            "intent": "list_orders",
            "state": {"month": month[0], "order": rows[0]["order"] if len(rows) == 1 else None},
            "evidence": [{"orders": rows}],
        }

    if named := re.search(r"A-\d+", user):
        state["order"] = named[0]
    elif os.environ.get("FORGETFUL"):  # a fault to try: "it" no longer means the order in view
        state["order"] = None
    row = next((row for row in ORDERS if row["order"] == state.get("order")), None)
    return {
        "answer": f"Order {row['order']} is {row['status']}." if row else "Which order do you mean?",
        "intent": "order_status",
        "state": state,
        "fields": {"status": row["status"]} if row else {},
        "evidence": [row] if row else [],
    }
