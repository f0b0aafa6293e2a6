"""The failures of a tool that are no fault of the assistant, provided that it tells the user."""

from collections.abc import Sequence
from typing import Any

from treeaccept.binding.acts import Act
from treeaccept.dialogue.failures import is_empty
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.evidence.index import Evidence
from treeaccept.logs.turn import Slots
from treeaccept.reading.replies import finds_nothing, reports_failure
from treeaccept.text import fold, mentions, same
from treeaccept.text.json_values import labelled_values

TYPED_WITHIN = 10  # turns


def is_excused(act: Act, expected: Sequence[str], observation: Observation, dialogue: Dialogue, anchors: Slots) -> bool:
    """The tree expects this error, or a look-up found nothing for what the user typed; and the answer reports it."""
    error, answer = _text_of(act.result), observation.said
    failure = reports_failure(answer)
    may_report = failure.value or not failure.is_sure
    if known := [text for text in expected if text.strip() and fold(text) in fold(error)]:
        return may_report or any(mentions(answer, max(text.split(), key=len)) for text in known)
    found_nothing = finds_nothing(error) or is_empty(act.result)
    if act.does == "write" or not (found_nothing and may_report):
        return False
    values = [value for _, value in labelled_values(act.slots) if type(value) in (str, int)]
    earlier = dialogue.observations[max(0, observation.position - TYPED_WITHIN) : observation.position + 1]
    typed = [value for value in values if any(_types(before.turn.user or "", value) for before in earlier)]
    return any(not _is_known_to_exist(value, act, dialogue, anchors) for value in typed)


def _text_of(result: Any) -> str:
    return " ".join(str(value) for _, value in labelled_values(result) if type(value) in (str, int))


def _types(user: str, value: str | int) -> bool:
    return mentions(user, value) or (len(str(value)) > 3 and str(value).casefold().lstrip("#") in user.casefold())


def _is_known_to_exist(value: Any, act: Act, dialogue: Dialogue, anchors: Slots) -> bool:
    """Then the tool should have found it."""
    is_anchor = any(same(anchor, value) for anchor in anchors.values())
    return is_anchor or dialogue.once(Evidence).has(value, before=act.when)
