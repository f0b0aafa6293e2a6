"""One whole conversation, as its examples keep it."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import structs

from treeaccept.binding.step import Step, TurnView
from treeaccept.checks.findings import Finding
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.logs.turn import Slots
from treeaccept.privacy import KnownSecrets
from treeaccept.text import Doc

if TYPE_CHECKING:
    from treeaccept.verdict.blame import Blame


_NO_TEXT = Doc("")  # reports quote an answer as it was written, and search nothing
_WORTH_PACKING = 2000  # characters of an answer and its evidence


class ExampleTurn(NamedTuple):
    """What reports show of a turn. It holds no tree, so a worker can send it."""

    observation: Observation
    nodes: tuple[str, ...] = ()
    given: Slots | None = None
    state: Slots | None = None
    state_from_calls: bool = False


class Cause(NamedTuple):
    position: int
    finding: Finding
    blame: Blame | None


class Transcript:
    """One whole conversation, which all its examples share. Most examples are replaced, so it is read on demand."""

    def __init__(self, views: Sequence[TurnView]) -> None:
        self.views = views  # grows while the conversation is judged
        self.causes: list[Cause] = []
        self.is_kept = False  # an example refers to it, or did
        self._turns: list[ExampleTurn] | bytes | None = None

    @property
    def turns(self) -> list[ExampleTurn]:
        """As they were spoken: a question and its confirmation are two."""
        if self._turns is None:
            self._turns = self._read_views()
        return _unpacked(self._turns) if isinstance(self._turns, bytes) else self._turns

    def pack_if_kept(self) -> None:
        """Once the conversation is judged. Tool results can be huge, and hundreds of conversations may be kept."""
        if self.is_kept and any(map(_is_bulky, self.views)):
            with suppress(RecursionError):
                self._turns, self.views = zlib.compress(pickle.dumps(self.turns), level=1), ()

    def _read_views(self) -> list[ExampleTurn]:
        observations = self.views[0].dialogue.observations if self.views else []
        turns = [ExampleTurn(structs.replace(observation, text=_NO_TEXT)) for observation in observations]
        for view in self.views:
            node = (view.transition.id.node,) if isinstance(view, Step) else ()
            positions = [part.position for part in view.observation.parts or [view.observation]]
            for position in positions:
                turns[position] = turns[position]._replace(nodes=tuple(dict.fromkeys(turns[position].nodes + node)))
            first, last = positions[0], positions[-1]
            turns[first] = turns[first]._replace(given=turns[first].given or view.given)
            earlier = turns[last].state  # a turn may be a step of several nodes, each with its own calls
            state = earlier | (view.actual_state or {}) if earlier else view.actual_state
            turns[last] = turns[last]._replace(state=state, state_from_calls=view.state_from_calls)
        return turns

    @cached_property
    def secrets(self) -> KnownSecrets:
        secrets = secrets_in(turn.observation for turn in self.turns)
        secrets.learn([(turn.given, turn.state) for turn in self.turns])  # under the tree's names for their slots
        return secrets

    def __getstate__(self) -> dict[str, Any]:
        return {"views": (), "causes": self.causes, "is_kept": True, "_turns": self._turns or self.turns}


def _is_bulky(view: TurnView) -> bool:
    return bool(view.observation.calls) or len(view.observation.text.written) + len(str(view.evidence)) > _WORTH_PACKING


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> list[ExampleTurn]:
    """Only ever what `Transcript.pack_if_kept` made, in this run."""
    turns: list[ExampleTurn] = pickle.loads(zlib.decompress(packed))
    return turns
