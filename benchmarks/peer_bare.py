"""The floor: decode each line with msgspec and make six plain checks. Prints how many turns failed."""

import sys
from typing import Any

import msgspec

EXPECTED = {
    "stock": ("stock_on_date", "item_list"),
    "supplier": ("supplier_of_item", "supplier"),
    "documents": ("purchase_documents", "document_list"),
}


class Turn(msgspec.Struct):
    conversation: str
    node: str
    user: str
    answer: str
    intent: str
    answer_shape: str
    given: dict[str, Any]
    state: dict[str, Any]
    evidence: list[Any]


def passes(turn: Turn, due: dict[str, Any]) -> bool:
    intent, shape = EXPECTED[turn.node]
    return (
        turn.intent == intent
        and turn.answer_shape == shape
        and turn.state.get("date") == due["date"]
        and turn.state.get("item") == due.get("item")
        and bool(turn.evidence)
        and due.get("item", due["warehouse"]) in turn.answer
    )


def turns_with_dues(path: str):
    """Relies on each conversation's turns being together and in order, as they are in the generated file."""
    decode, conversation, due = msgspec.json.Decoder(Turn).decode, None, {}
    with open(path, "rb") as lines:
        for turn in map(decode, lines):
            due = (due if turn.conversation == conversation else {}) | turn.given
            conversation = turn.conversation
            yield turn, due


if __name__ == "__main__":
    print(sum(not passes(turn, due) for turn, due in turns_with_dues(sys.argv[1])))
