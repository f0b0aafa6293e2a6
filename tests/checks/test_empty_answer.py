"""An empty answer is a fault, unless the user has closed the talk."""

import json

import pytest
from agent_logs import chat, turn, write_log

import treeaccept

DONE = "The shop opens in the morning. Anything else?"
OFFER = "Shall I cancel the order?"


@pytest.mark.parametrize(
    ("before", "user", "outcomes"),
    [
        (DONE, "Thanks!", []),
        (DONE, "Great, thank you so much. Bye!", []),
        (DONE, "No, that's all, thanks.", []),
        ("La tienda abre por la mañana.", "Muchas gracias, eso es todo", []),
        (OFFER, "No, thanks.", []),
        (DONE, "Thanks, now cancel my order.", ["doubt"]),
        (DONE, "Thanks. When does it close?", ["cause"]),
        (DONE, "Cancel my order.", ["cause"]),
        (OFFER, "Sure, thanks.", ["cause"]),
    ],
)
def test_an_empty_answer(tmp_path, before, user, outcomes):
    log = write_log(tmp_path / "log.jsonl", chat(turn("When does the shop open?", before), turn(user, "")))
    found = map(json.loads, treeaccept.audit(log, findings=True).findings.lines())
    assert [one["outcome"] for one in found if one["check"] == "non_answer"] == outcomes
