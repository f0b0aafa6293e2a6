"""The content blocks of Bedrock's Converse API, which Strands keeps too."""

from typing import Any

from treeaccept.logs.calls import Returned, call_of, returned_by, text_of
from treeaccept.logs.messages.message import PartReader
from treeaccept.logs.records import Record, first_of, printed


def result_in(blocks: Any) -> Any:
    """What the blocks of a tool's result hold: the one value, or a list of several."""
    if not isinstance(blocks, list) or not all(isinstance(block, dict) and len(block) == 1 for block in blocks):
        return blocks
    values = [printed(value) for block in blocks if (value := first_of(block, "json", "text")) is not None]
    return values[0] if len(values) == 1 else values or blocks


def _result(part: dict[str, Any], record: Record) -> Returned:
    return returned_by(part["toolResult"], result_in(part["toolResult"].get("content")))


PARTS: dict[str, PartReader] = {
    "toolUse": lambda part, record: call_of(part["toolUse"], record),
    "toolResult": _result,
    "citationsContent": lambda part, record: text_of(part["citationsContent"].get("content")),
    "guardContent": lambda part, record: text_of(part["guardContent"].get("text")),
}
