"""What the assistant may have been told that the log does not show."""

from collections.abc import Sequence
from typing import Any

from treeaccept.dialogue.observation import Observation

ONLY_NAMED = "the evidence only names its sources"
NOT_RECORDED = "what the assistant was told is not recorded"

# A record with only these keys says where something was found, and not what.
_REFERENCE_KEYS = frozenset(
    "id ids uid uuid _id key ref refs reference source sources source_id url uri link href doc doc_id docs document "
    "document_id chunk chunk_id record record_id row row_id file filename path page line section title table "
    "collection index query sql tool type kind score rank".split()
)
_REFERENCE_WORDS = 5


class Hidden:
    """No value is blamed where its source could be hidden."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self.from_answers: list[str | None] = []  # for each turn: why the sources of its answer are not all shown
        self.unread: list[str | None] = []  # for each turn: a source that the log names, but does not show
        was_told = was_hidden = False
        unread = None
        for observation in observations:
            unread = next(iter(observation.turn.hidden or ()), unread)
            self.unread.append(unread)
            why = _why_hidden(observation)
            has_its_own = bool(observation.calls or observation.turn.evidence)
            was_told |= has_its_own or bool(observation.turn.system or observation.turn.sources)
            was_hidden |= why is not None
            self.from_answers.append(why or (None if has_its_own or (was_told and not was_hidden) else NOT_RECORDED))
        self.first_blind_call = _first_blind_call(observations)  # from this number on, an id may have a hidden source
        # In a log that keeps calls, such an agent looked nothing up, and so nothing is hidden.
        self.is_prompt_and_talk = bool(observations and observations[0].turn.system) and all(
            map(_is_talk, observations)
        )


def _is_talk(observation: Observation) -> bool:
    turn = observation.turn
    return not (observation.capabilities or observation.calls or turn.evidence or turn.state or turn.rows)


def _why_hidden(observation: Observation) -> str | None:
    evidence, calls = observation.turn.evidence, observation.calls
    if evidence is not None and not _only_names_sources(evidence):
        return None
    if calls and all(call.status != "unknown" for call in calls):
        return None
    if calls == () and evidence is None:
        return None
    return ONLY_NAMED if evidence else NOT_RECORDED


def _first_blind_call(observations: Sequence[Observation]) -> int:
    if all(call.status == "unknown" for observation in observations for call in observation.calls or ()):
        return 0
    number = 0
    for observation in observations:
        turn = observation.turn
        if not (turn.user or turn.given or (turn.system and not observation.position)):
            break
        for call in observation.calls or ():
            number = call.number + 1
            if call.status == "unknown":
                return number
        if _why_hidden(observation) and (observation.capabilities or turn.evidence):
            break
    return number


def _only_names_sources(evidence: Any) -> bool:
    """Whether recorded evidence is references, such as `[{"id": 7}]` or `["ledger.xlsx"]`, and holds no data."""
    for record in evidence if type(evidence) is list else (evidence,):
        if type(record) is dict:
            if not _REFERENCE_KEYS.issuperset(record) or not record:
                return False
            for value in record.values():
                if type(value) in (dict, list) and not _only_names_sources(value):
                    return False
        elif type(record) is not int and (type(record) is not str or record.count(" ") >= _REFERENCE_WORDS):
            return False
    return bool(evidence)
