"""The id of a finding. It is made of masked values alone, and of nothing that says where the log lies."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import msgspec

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.base import Check
from treeaccept.checks.findings import Finding
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.privacy import KnownSecrets

CAN_BE_KNOWN = ("failed", "doubt")
_ID = re.compile(r"([fu][0-9a-f]{11})([0-9a-f]{2})")


def finding_id(check: Check, view: TurnView, finding: Finding, twins: int = 0) -> str:
    """`f`, or `u` for what was not judged; a digest; and two characters that reveal a typing slip.

    `twins` is how many findings of the turn have the same id already.
    """
    secrets, conversation = view.dialogue.once(_identity)
    # What a check with no tree expects is only a hint, and a tree can give it another.
    expected = finding.expected if check.needs_tree or finding.actual is None else None
    values = [secrets.mask_value(_plain(value), finding.slot) for value in (expected, finding.actual, finding.detail)]
    place = [view.transition.id.scenario, view.transition.id.node] if check.needs_tree and type(view) is Step else None
    note = secrets.mask_value(finding.note) if values == [None] * 3 else None
    turn = [view.observation.position, secrets.mask_value(view.observation.turn.user)]
    digest = _digest([conversation, turn, check.name, place, secrets.mask_value(finding.slot), values, note, twins])
    body = ("f" if finding.kind in CAN_BE_KNOWN else "u") + digest[:11]
    return body + _digest(body)[:2]


def fault_in_id(text: str) -> str | None:
    """Why no finding of this id can be known."""
    parts = _ID.fullmatch(text)
    if not parts or _digest(parts[1])[:2] != parts[2]:
        return "is no finding's id; copy it whole from `audit`, `show`, `tasks` or the findings file"
    if text.startswith("u"):
        return "was not judged, so it cannot be known; record what its message asks for"
    return None


def _identity(observations: Sequence[Observation]) -> tuple[KnownSecrets, str]:
    """Its own secrets, which no tree adds to, and a digest. One with no name is told apart by all that it says."""
    secrets, first = secrets_in(observations), observations[0].turn
    said: list[Any] = [str(first.conversation), first.user]
    if str(first.conversation).startswith("line "):
        said = [[one.turn.user, one.answer] for one in observations]
    return secrets, _digest(secrets.mask_value(said))


def _plain(value: Any) -> Any:
    listed = list(value) if isinstance(value, tuple) else value
    return msgspec.to_builtins(listed, enc_hook=str, str_keys=True, order="deterministic")


def _digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
