"""The `record_turn` fixture."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from treeaccept.logs.grouping import turn_from_python

SEPARATOR = " # "  # between a test's id and the name of one of its conversations


@dataclass
class Recorder:
    test: str
    turns: list[dict[str, Any]]

    def __call__(self, result: Mapping[str, Any] | None = None, /, **keys: Any) -> None:
        values = {**(result or {}), **keys}
        own = values.get("conversation")
        values["conversation"] = self.test if own is None else f"{self.test}{SEPARATOR}{own}"
        turn = turn_from_python(values, self.test, len(self.turns) + 1)
        self.turns.append(msgspec.to_builtins(msgspec.structs.replace(turn, line=0)))
