"""What a conversation's records say has happened to an object."""

from collections.abc import Iterator, Sequence
from typing import Any

from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.writes import searchable
from treeaccept.text.actions import actions_in, only_reads
from treeaccept.text.id_forms import is_id, plain_id
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy

_TELLS_A_STATUS = lazy("(?i)^$|stat|stage|phase|event|action|result|message|note|history|text|статус|состояние")
_TELLS_A_TIME = lazy(r"(?i)(?:ed|paid|sent|tion)_?(?:at|on|date|by)$")  # cancelled_at


def actions_on_record(observations: Sequence[Observation], ids: Sequence[str], strictly: bool) -> set[str]:
    """The kinds of action that the records of these objects speak of; with no ids, that any record does.

    `strictly` counts only what a look-up gave as a value, and with no ids only the latest look-up.
    """
    records: list[Any] = []
    for observation in observations:
        sources = list(_sources_in(observation, strictly))
        if ids:
            sources.append((None, observation.turn.system or ""))
            records += [record for arguments, result in sources for record in _records_of(ids, arguments, result)]
        elif sources:
            records = ([] if strictly else records) + [result for _, result in sources]
    return actions_in(_status_words(records, with_labels=not strictly))


def _status_words(record: Any, with_labels: bool) -> str:
    """Also the labels of what is true: `{"cancelled": true}`."""
    words = []
    for label, value in labelled_values(record):
        if isinstance(value, str) and _TELLS_A_STATUS.search(label):
            words.append(value)
        if value is True or (value and with_labels and _TELLS_A_TIME.search(label)):
            words.append(label)
    return ", ".join(words).replace("_", " ")


def _sources_in(observation: Observation, only_look_ups: bool) -> Iterator[tuple[Any, Any]]:
    """Arguments and results. An error tells a status too, if it says "already cancelled"."""
    for call in observation.calls or ():
        if "already" in str(call.result) if call.status == "failed" else only_reads(call.name) or not only_look_ups:
            yield call.arguments, call.result
    if observation.turn.evidence:
        yield None, observation.turn.evidence


def _records_of(ids: Sequence[str], arguments: Any, result: Any) -> list[Any]:
    """The parts of a result that are about one of these objects."""
    if arguments and any(id in searchable(arguments) for id in ids):
        return [result]
    if isinstance(result, str):
        return [line for line in result.splitlines() if any(id in line.lower() for id in ids)]
    records = (value for _, value in labelled_values(result) if isinstance(value, dict))
    return [record for record in records if any(plain_id(value) in ids for value in record.values() if is_id(value))]
