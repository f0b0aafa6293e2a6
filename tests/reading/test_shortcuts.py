"""A text that is spared some reading is judged as it would be with all of it."""

import json
import random

import pytest

import treeaccept
from treeaccept.reading import support
from treeaccept.text import Doc

VALUES = "5 12 40 250 1200 2024 12.5 40.00 10:30 2024-05-12 A-1001 W77 a@example.com".split()
AROUND = [
    *(
        "{}",
        "${}",
        "{}%",
        "-{}",
        "#{}",
        "{} pm",
        "{} am",
        "{} million",
        "{}k",
        "{} kg",
        "{} EUR",
        "{} cents",
        "{} days",
    ),
    *("May {}", "{} March", "{}th", "half past {}", "ten to {}", "at {} o'clock", "ending in {}", "{} 250", "{}/12"),
    *("{}-40", "{},250", "{} hundred", "not {}", "maybe {}", "about {}", "{} has been cancelled", "I have sent {}"),
]


def turn(number, chance):
    known = chance.sample(VALUES, 6)
    stated = (chance.choice(AROUND).format(chance.choice(known)) for _ in range(chance.randint(1, 2)))
    call = {"name": "get_order", "arguments": {}, "result": dict(zip("abcdef", known, strict=True))}
    return {"conversation": number, "user": "And?", "answer": f"It is {' and '.join(stated)}.", "tool_calls": [call]}


@pytest.mark.parametrize("seed", range(2))
def test_the_findings_are_the_same(seed, workspace, monkeypatch):
    chance = random.Random(seed)
    log = workspace.write("log.jsonl", [turn(number, chance) for number in range(400)])

    def findings():
        return list(map(json.loads, treeaccept.audit(log, findings=True).findings.lines()))

    spared = findings()
    monkeypatch.setattr(support, "has_only_plain_figures", lambda _: False)
    monkeypatch.setattr(Doc, "may_have", lambda *_: True)
    assert spared and spared == findings()
