"""The id of a finding. It is made of masked values alone, and of nothing that says where the log lies."""

import json
import re
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.findings import Finding
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.logs.conversation_names import played_name
from treeaccept.privacy import KnownSecrets

CAN_BE_KNOWN = ("failed", "doubt")
_ID = re.compile(r"([fu][0-9a-f]{11})([0-9a-f]{2})")


class Identity(NamedTuple):
    """A conversation, as far as the ids of its findings depend on it."""

    secrets: KnownSecrets  # its own, which no tree adds to
    digest: str


def identity_of(observations: Sequence[Observation]) -> Identity:
    """The repeats of a conversation that we played are one. One with no name is told apart by all that it says."""
    secrets, first = secrets_in(observations), observations[0].turn
    played = played_name(first.conversation)
    said: list[Any] = [played.planned if played else str(first.conversation), first.user]
    if str(first.conversation).startswith("line "):
        said = [[one.turn.user, one.answer] for one in observations]
    return Identity(secrets, _digest(secrets.mask_value(said)))


class TurnIds:
    """The ids of what one check found in one turn. Masking is slow and few ids are shown, so each is made on demand.

    An id is `f`, or `u` for what was not judged; a digest; and two characters that reveal a typing slip.
    """

    def __init__(self, check: Check, view: TurnView) -> None:
        self._check, self._needs_tree = check.name, check.needs_tree
        self._position, self._user = view.observation.position, view.observation.turn.user
        taken = view.transition.id if check.needs_tree and isinstance(view, Step) else None
        self._place = taken and [taken.scenario, taken.node]
        self._findings: list[Finding] = []
        self._ids: list[str] = []  # of the first few findings
        self._twins: dict[str, int] = {}  # how many of those would have had each id

    def added(self, finding: Finding) -> Finding:
        """The finding, able to tell its id."""
        self._findings.append(finding)
        return structs.replace(finding, id_in=partial(self._id_at, len(self._findings) - 1))

    def has_twin(self, finding: Finding, conversation: Identity) -> bool:
        """Whether one like it is among those whose ids were asked for."""
        return self._id(finding, conversation) in self._twins

    def _id_at(self, number: int, conversation: Identity) -> str:
        for finding in self._findings[len(self._ids) : number + 1]:
            id = self._id(finding, conversation)
            twins = self._twins.get(id, 0)
            self._twins[id] = twins + 1
            self._ids.append(self._id(finding, conversation, twins) if twins else id)
        return self._ids[number]

    def _id(self, finding: Finding, conversation: Identity, twins: int = 0) -> str:
        mask = conversation.secrets.mask_value
        # What a check with no tree expects is only a hint, and a tree can give it another.
        expected = finding.expected if self._needs_tree or finding.actual is None else None
        values = [mask(_plain(value), finding.slot) for value in (expected, finding.actual, finding.detail)]
        note = mask(finding.note) if values == [None] * 3 else None
        turn = [self._position, mask(self._user)]
        digest = _digest([conversation.digest, turn, self._check, self._place, mask(finding.slot), values, note, twins])
        body = ("f" if finding.kind in CAN_BE_KNOWN else "u") + digest[:11]
        return body + _digest(body)[:2]


def finding_id(check: Check, view: TurnView, finding: Finding) -> str:
    """Also of a finding that cannot be known."""
    id_in = finding.id_in or TurnIds(check, view).added(finding).id_in
    assert id_in
    return id_in(view.dialogue.once(identity_of))


def fault_in_id(text: str) -> str | None:
    """Why no finding of this id can be known."""
    parts = _ID.fullmatch(text)
    if not parts or _digest(parts[1])[:2] != parts[2]:
        return "is no finding's id; copy it whole from `audit`, `show`, `tasks` or the findings file"
    if text.startswith("u"):
        return "was not judged, so it cannot be known; record what its message asks for"
    return None


def _plain(value: Any) -> Any:
    listed = list(value) if isinstance(value, tuple) else value
    return msgspec.to_builtins(listed, enc_hook=str, str_keys=True, order="deterministic")


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
