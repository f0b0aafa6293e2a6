"""The generated project that the benchmarks share: 50 scenarios and three-turn conversations."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

SCENARIOS = 50
FAMILIES = ("canonical", "colloquial", "ui_selected_object", "pronoun_followup")
TREE = """\
id: {id}
primary_path: [stock, supplier, documents]
nodes:
  stock:
    role: root
    meaning: Stock on a date
    intent: stock_on_date
    answer_shape: item_list
    must_say: ["{{warehouse}}"]
  supplier:
    role: critical_child
    meaning: Who supplied the item
    intent: supplier_of_item
    answer_shape: supplier
    direct_answer: "{{supplier}}"
  documents:
    role: critical_child
    meaning: Purchase documents of the item
    intent: purchase_documents
    answer_shape: document_list
    must_say: ["{{item}}"]
edges:
  - from: stock
    to: supplier
    invariants: {{selected_object: item, scope: [date, warehouse]}}
  - from: supplier
    to: documents
    invariants: {{focus_object: item, scope: [date]}}
"""
QUESTIONS = {  # none names the item: the user picks it from the first answer
    "canonical": ("What was in stock at {warehouse} on {date}?", "Who supplied the first item?", "Show its documents"),
    "colloquial": ("whats left at {warehouse} as of {date}", "where'd we get that from", "any paperwork on it?"),
    "ui_selected_object": ("Stock of {warehouse}, {date}", "Selected item: supplier", "Selected item: documents"),
    "pronoun_followup": ("List {warehouse} for {date}", "Who supplied it?", "and its documents?"),
}
WAREHOUSES = ("Riverside", "Hilltop", "North Dock", "Old Mill")
ITEMS = [f"{wood} {thing}" for wood in ("Oak", "Pine", "Birch", "Ash") for thing in ("desk", "shelf", "chair", "bench")]
SUPPLIERS = ("Northwind Timber", "Contoso Woodworks", "Fabrikam Boards")


def conversation(number: int, chance: random.Random, loses_date: bool, has_rows: bool = True) -> list[dict]:
    """Each answer has a date. Its evidence is the rows that it tells of, or else only a reference to them."""
    family = FAMILIES[number // SCENARIOS % len(FAMILIES)]
    date = f"20{chance.randint(18, 26)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    warehouse, supplier, price = chance.choice(WAREHOUSES), chance.choice(SUPPLIERS), chance.randint(100, 999)
    item, other = (f"{name} M{chance.randint(1, 999)}" for name in chance.sample(ITEMS, 2))
    count, other_count, invoice = chance.randint(11, 99), chance.randint(11, 99), f"INV-{10_000 + number}"
    scope = {"date": date, "warehouse": warehouse}
    held = scope | {"item": item}
    steps = [
        {
            "node": "stock",
            "answer": f"On {date}, {warehouse} held {count} of {item} and {other_count} of {other}.",
            "given": scope,
            "intent": "stock_on_date",
            "answer_shape": "item_list",
            "state": scope,
            "evidence": [{"item": item, "quantity": count}, {"item": other, "quantity": other_count}],
        },
        {
            "node": "supplier",
            "answer": f"{supplier} supplied {item}, as of {date}. Price: ${price}.",
            "given": {"item": item},
            "intent": "supplier_of_item",
            "answer_shape": "supplier",
            "state": held,
            "fields": {"supplier": supplier},
            "evidence": [{"item": item, "supplier": supplier, "price": price}],
        },
        {
            "node": "documents",
            "answer": f"By {date}, {item} had one purchase document: invoice {invoice} for ${price * count:,}.",
            "given": {},
            "intent": "purchase_documents",
            "answer_shape": "document_list",
            "state": held | {"date": None} if loses_date else held,
            "evidence": [{"item": item, "invoice": invoice, "total": price * count}],
        },
    ]
    tags = {"conversation": f"c{number}", "scenario": f"s{number % SCENARIOS:02}", "family": family}
    if family == "pronoun_followup":  # the first question has nothing to follow
        steps[0]["family"] = "canonical"
    references = {} if has_rows else {"evidence": [{"id": number}]}
    return [
        tags | {"turn": turn, "user": question.format(**scope), **step, **references}
        for turn, (question, step) in enumerate(zip(QUESTIONS[family], steps, strict=True), 1)
    ]


def conversations(turns: int, lose_every: int = 20, has_rows: bool = True) -> Iterator[list[dict]]:
    chance = random.Random(1)
    for number in range(turns // 3):
        yield conversation(number, chance, number % lose_every == lose_every - 1, has_rows)


def write_trees(root: Path, scenarios: int = SCENARIOS) -> None:
    (root / "trees").mkdir(parents=True, exist_ok=True)
    for number in range(scenarios):
        (root / "trees" / f"s{number:02}.yaml").write_text(TREE.format(id=f"s{number:02}"))


def write_lines(file: Path, records) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return file


def write_project(root: Path, turns: int, lose_every: int = 20, has_rows: bool = True) -> Path:
    """Gives the file of turn results."""
    write_trees(root)
    records = (turn for played in conversations(turns, lose_every, has_rows) for turn in played)
    return write_lines(root / "reports" / "turns" / "turns.jsonl", records)
