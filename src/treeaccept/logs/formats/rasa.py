"""Rasa's trackers, and bare lists of its events."""

from collections.abc import Iterable, Iterator
from typing import Any

from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import Values, conversation_of
from treeaccept.logs.turn import Conversation

_HOUSEKEEPING = ("action_listen", "action_session_start", "action_extract_slots", "action_unlikely_intent")
_FALLBACKS = {"nlu_fallback", "action_default_fallback", "action_two_stage_fallback"}
_FAILURES = ("pattern_cannot_handle", "pattern_internal_error")


def recognises(record: Record, paths: Paths) -> bool:
    events = record.value if isinstance(record.value, list) else first_of(record.value, "events")
    first = events[0] if isinstance(events, list) and events else record.value
    is_event = isinstance(first_of(first, "event"), str) and not first.keys() & {"conversation", "user", "answer"}
    return (is_event and not paths.reached(record.value) & {"user", "answer"}) or (
        events == [] and "sender_id" in first
    )


def read(records: Iterable[Record], paths: Paths) -> Iterator[Conversation]:
    loose: dict[Any, list[Record]] = {}
    for record in records:
        sender = first_of(record.value, "sender_id")
        if isinstance(record.value, list) or "events" in record.value:
            events = record.items() if isinstance(record.value, list) else record.items("events")
            yield conversation_of(record, _replay(events, paths), sender, paths.found(record))
        else:
            loose.setdefault(sender, []).append(record)
    for sender, events in loose.items():
        yield conversation_of(events[0], _replay(events, paths), sender or "1", {})


def _replay(events: list[Record], paths: Paths) -> list[tuple[int, Values]]:
    turns: list[tuple[int, Values]] = []
    slots: Values = {}
    before: dict[str, Values] = {}  # the slots before the latest event of each kind
    turn: Values = {}  # what comes before a session's first message belongs to no turn
    tracks_work = any(record.value["event"] not in ("user", "bot") for record in events)
    for record in events:
        event, kind = record.value, record.value["event"]
        before[kind] = slots
        if kind == "user":
            intent = first_of(first_of(event.get("parse_data"), "intent"), "name")
            turn = {"user": event.get("text"), "intent": intent, **tags_in(event.get("metadata"))}
            turn |= {"capability": [], "state": slots} if tracks_work else {}
            turn |= {"heuristic": True} if intent in _FALLBACKS else {}
            turns.append((record.line, turn))
        elif kind == "bot" and event.get("text") is not None:
            turn["answer"] = "\n\n".join(filter(None, (turn.get("answer"), event["text"])))
        elif kind == "session_started" or (kind == "action" and event.get("name") == "action_session_start"):
            turn, slots = {}, {} if kind == "session_started" else slots
        elif kind in ("action", "flow_started"):
            _add_work(turn, first_of(event, "name", "flow_id"))
        elif kind == "slot":
            slots = slots | {event["name"]: event.get("value")}
            turn["state"] = slots = {name: value for name, value in slots.items() if value is not None}
        elif kind in ("reset_slots", "restart", "undo"):
            turn["state"] = slots = before.get("action", {}) if kind == "undo" else {}
        elif kind == "rewind":
            slots = before.get("user", {})
        if paths:
            turn |= paths.found(record)
    return turns


def _add_work(turn: Values, name: str | None) -> None:
    if name in _FAILURES:
        turn["error"] = name
    elif name is not None and name not in _HOUSEKEEPING and not name.startswith("pattern_"):
        turn.setdefault("capability", []).append(name)
    if name in _FALLBACKS:
        turn["heuristic"] = True
