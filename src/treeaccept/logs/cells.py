"""A spreadsheet's headers to the keys of a turn, and its cells to their values."""

import re
from datetime import date, datetime, time
from typing import Any

from treeaccept.logs.calls import calls_in
from treeaccept.logs.grouping import position_in
from treeaccept.logs.records import Record, printed
from treeaccept.logs.turn import KEYS
from treeaccept.text import spelling

_OTHER_NAMES = {
    "conversation": "conversation id, dialog, dialogue, dialog id, dialogue id, session, session id, диалог",
    "turn": "turn number, turn no, step, шаг",
    "scenario": "scenario id, сценарий",
    "node": "node id, узел",
    "family": "wording family",
    "user": "user message, user text, question, вопрос",
    "answer": "assistant, response, reply, bot, ответ",
    "error": "error message, error text, error msg, errors, exception, ошибка, текст ошибки",
    "system": "system prompt",
}
_KEYS = {spelling(name): key for key, names in _OTHER_NAMES.items() for name in names.split(",")}
_KEYS |= {spelling(key): key for key in KEYS}
_MAPS = ("given", "state", "fields", "review")
_LISTS = ("capability", "tool_calls", "rows", "evidence", "asides")
_TEXTS = set(KEYS) - {*_MAPS, *_LISTS, "turn", "heuristic", "error"}
_NO_ERROR = {"false", "no", "n", "0", "none", "null", "nan", "n/a", "-", "—", "ok", "no error", "нет", "ложь"}
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|count|average|итого?|всего|общий итог)\s*([:(].*|\d.*)?")
_FIGURE = re.compile(r"[\d\s.,%/:=+-]*")
_SERIAL_DAY = re.compile(r"[345]\d{4}")  # from 1982 to 2064
_DATE_NAMES = ("date", "asof", "дата")
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "1", "да", "истина"), True),
    **dict.fromkeys(("false", "no", "n", "0", "нет", "ложь"), False),
}
_PAIR = re.compile(r"(?:^|[;,\n])\s*([^\W\d][\w ]*?)\s*(?:=|:(?!\S))")

Column = tuple[str, str]  # a key, and the key inside it or ""


def column_of(header: str) -> Column | None:
    outer, _, inner = (part.strip() for part in header.partition("."))
    key = _KEYS.get(spelling(outer))
    if key is None or (inner and key not in _MAPS):
        return None
    return key, inner.lower() if key == "review" or inner.isupper() or inner.istitle() else inner


def is_own_name(header: str) -> bool:
    return spelling(header) in map(spelling, KEYS)


def is_totals(cells: list[str], texts: list[str]) -> bool:
    """Whether the row sums up those above it. `texts` are its question and its answer."""
    label = next(filter(None, cells))
    return bool(_TOTAL.fullmatch(label)) and label not in texts and all(map(_FIGURE.fullmatch, texts))


def text_of_cell(cell: Any) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return str(cell).replace("\r\n", "\n").strip()


def is_text(column: Column) -> bool:
    return column[0] in _TEXTS or column == ("review", "reason")


def value_of(column: Column, text: str, row: Record) -> Any:
    """`text` is not empty."""
    key, inner = column
    if key == "turn":
        return position_in(text)
    if key == "error":
        return None if text.lower() in _NO_ERROR else text
    if key == "heuristic" or column == ("review", "useful"):
        return _TRUTH.get(text.lower(), text)
    if is_text(column):
        return text
    if inner and _SERIAL_DAY.fullmatch(text) and spelling(inner).endswith(_DATE_NAMES):
        raise row.fault(f"`{key}.{inner}` holds {text}, a spreadsheet's number for a day; format the column as dates")
    value = printed(text)
    if isinstance(value, str) and not inner:
        if text[0] in "{[":
            raise row.fault(f"the JSON in the column `{key}` is cut off or mistyped; mend that cell")
        value = _plain_text(key, text)
    return calls_in(value, row) if key == "tool_calls" else value


def _plain_text(key: str, text: str) -> Any:
    if key == "review":
        return {"useful": _TRUTH[text.lower()]} if text.lower() in _TRUTH else text
    before, *pairs = _PAIR.split(text)
    labelled = {name: value.strip() for name, value in zip(pairs[::2], pairs[1::2], strict=True)}
    if key in _MAPS:
        return text if before else labelled
    if key == "asides":
        return [text]
    if key == "evidence":
        return [text if before else labelled]
    return [item.strip() for item in re.split("[;\n]" if key == "rows" else "[;,\n]", text) if item.strip()]
