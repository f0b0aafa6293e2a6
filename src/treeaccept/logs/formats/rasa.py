"""Rasa's trackers, and bare lists of its events."""

from collections.abc import Iterator

from treeaccept.logs.calls import call_of
from treeaccept.logs.log import Log
from treeaccept.logs.mapping import Paths, tags_in
from treeaccept.logs.records import Record, first_of
from treeaccept.logs.transcript import LineAndTurn, Values, conversation_of
from treeaccept.logs.turn import Conversation
from treeaccept.logs.usage import ANSWERED_AT, ASKED_AT, epoch_seconds

_HOUSEKEEPING = ("action_listen", "action_session_start", "action_extract_slots", "action_unlikely_intent")
_FALLBACKS = {"nlu_fallback", "action_default_fallback", "action_two_stage_fallback"}
_OWN_SLOT = "flow_hashes"  # Rasa's own bookkeeping
_TOOL_RAN = "tool_executed"  # and `mcp_tool_executed`
_FAILURES = ("pattern_cannot_handle", "pattern_internal_error")


def recognises(first: Record, log: Log) -> bool:
    events = first.value if isinstance(first.value, list) else first_of(first.value, "events")
    event = events[0] if isinstance(events, list) and events else first.value
    is_event = isinstance(first_of(event, "event"), str) and not event.keys() & {"conversation", "user", "answer"}
    if is_event and not log.paths.reached(first.value) & {"user", "answer"}:
        return True
    return events == [] and "sender_id" in event


def read(log: Log) -> Iterator[Conversation]:
    for records in log.groups(_sender_of_event):
        first = records[0]
        sender = first_of(first.value, "sender_id")
        if _sender_of_event(first):
            yield conversation_of(first, _replay(records, log.paths), sender or "1", {})
        else:
            events = first.items() if isinstance(first.value, list) else first.items("events")
            yield conversation_of(first, _replay(events, log.paths), sender, log.paths.found(first))


def _sender_of_event(record: Record) -> str | None:
    """None for a whole tracker."""
    is_tracker = isinstance(record.value, list) or "events" in record.value
    return None if is_tracker else f"sender {record.value.get('sender_id')}"


def _replay(events: list[Record], paths: Paths) -> list[LineAndTurn]:
    turns: list[LineAndTurn] = []
    slots: Values = {}
    before: dict[str, Values] = {}  # the slots before the latest event of each kind
    turn: Values = {}  # what comes before a session's first message belongs to no turn
    kinds = [record.value["event"] for record in events]
    tracks_slots = any(kind not in ("user", "bot") and not kind.endswith(_TOOL_RAN) for kind in kinds)
    has_tools = any(kind.endswith(_TOOL_RAN) for kind in kinds)
    resets = _resets(events)
    worked_with: Values = {}  # the slots that a flow used in this turn, and reset as it finished
    for place, (record, kind) in enumerate(zip(events, kinds, strict=True)):
        event, before[kind] = record.value, slots
        if kind == "user":
            turn, worked_with = _question(event) | {ASKED_AT: epoch_seconds(event.get("timestamp"))}, {}
            turn |= {"capability": [], "state": slots} if tracks_slots else {}
            turn |= {"tool_calls": []} if has_tools else {}
            turns.append((record.line, turn))
        elif kind == "bot" and event.get("text") is not None:
            turn["answer"] = "\n\n".join(filter(None, (turn.get("answer"), event["text"])))
            turn[ANSWERED_AT] = epoch_seconds(event.get("timestamp"))
        elif kind == "session_started" or (kind == "action" and event.get("name") == "action_session_start"):
            turn = {}
            slots = {} if kind == "session_started" else slots
        elif kind in ("action", "flow_started", "agent_started"):
            _add_work(turn, first_of(event, "name", "agent_id", "flow_id"))
        elif kind.endswith(_TOOL_RAN):
            turn.setdefault("tool_calls", []).append(call := call_of(event, record))
            if "capability" in turn:
                turn["capability"].append(call["name"])
        elif kind == "slot" and event["name"] != _OWN_SLOT:
            name, value = event["name"], event.get("value")
            if place in resets and name in slots:
                worked_with[name] = slots[name]
            else:
                worked_with.pop(name, None)
            slots = {name: value for name, value in (slots | {name: value}).items() if value is not None}
            turn["state"] = slots | worked_with
        elif kind in ("reset_slots", "restart", "undo"):
            turn["state"] = slots = before.get("action", {}) if kind == "undo" else {}
        elif kind == "rewind":
            slots = before.get("user", {})
        if paths:
            turn |= paths.found(record)
    return [(line, _with_arguments(turn)) for line, turn in turns]


def _question(event: Values) -> Values:
    intent = first_of(first_of(event.get("parse_data"), "intent"), "name")
    guessed = {"heuristic": True} if intent in _FALLBACKS else {}
    return {"user": event.get("text"), "intent": intent, **tags_in(event.get("metadata")), **guessed}


def _resets(events: list[Record]) -> set[int]:
    """The places of the slot events by which a flow tidies up: those marked so, and those that empty as it ends."""
    places, is_ending = set(), False
    for place, event in reversed([*enumerate(record.value for record in events)]):
        if event["event"] == "slot":
            if first_of(event.get("metadata"), "reset") or (is_ending and event.get("value") is None):
                places.add(place)
        elif event["event"] != "stack":
            is_ending = event["event"] == "flow_completed"
    return places


def _with_arguments(turn: Values) -> Values:
    """A tool may be given values that no slot holds."""
    for call in turn.get("tool_calls", ()) if "state" in turn else ():
        if isinstance(call["arguments"], dict):
            turn["state"] = call["arguments"] | turn["state"]
    return turn


def _add_work(turn: Values, name: str | None) -> None:
    if name in _FAILURES:
        turn["error"] = name
    elif name is not None and name not in _HOUSEKEEPING and not name.startswith("pattern_"):
        turn.setdefault("capability", []).append(name)
    if name in _FALLBACKS:
        turn["heuristic"] = True
