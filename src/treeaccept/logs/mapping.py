"""Where a project's own records keep each key: `read:` in treeaccept.yaml, and the metadata of other tools."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from treeaccept.logs.calls import calls_in
from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.turn import KEYS, TAGS

_LISTS = ("messages", "conversations")  # paths that lead to records, and not to a key of a turn
READ_KEYS = (*KEYS, *_LISTS)  # what `read:` may name
# What an assistant may say of its own turn in metadata. A key of another type means something else there.
_FACTS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("intent", "route_family", "answer_shape"), str),
    **dict.fromkeys(("state", "fields"), dict),
    **dict.fromkeys(("rows", "evidence"), list),
    "capability": (str, list),
    "heuristic": bool,
}
_STRUCTURED = ("given", "state", "fields", "rows", "evidence", "review", *_LISTS)


class Paths:
    def __init__(self, read: Mapping[str, str]) -> None:
        self._paths: dict[str, Any] = {}
        if read:
            import jmespath

            self._paths = {key: jmespath.compile(expression) for key, expression in read.items()}

    def __bool__(self) -> bool:
        return bool(self._paths)

    def __contains__(self, key: str) -> bool:
        return key in self._paths

    def names(self, key: str) -> list[str]:
        """The keys that its path follows; none if it does more than that."""
        names = self._paths[key].expression.removesuffix("[]").removesuffix("[*]").split(".")
        return names if all(map(str.isidentifier, names)) else []

    def items(self, key: str, record: Record) -> list[Record] | None:
        """The records of the list that this key's path leads to; with their own lines, if the path is just names."""
        found = self.get(key, record)
        if not isinstance(found, list):
            return None
        names = self.names(key)
        is_plain = names and reduce(first_of, names, record.value) == found
        return record.items(*names) if is_plain else record.holding(found).items()

    def get(self, key: str, record: Record) -> Any:
        try:
            value = self._paths[key].search(record.value) if key in self._paths else None
        except ValueError as error:
            raise record.fault(f"`read: {key}` fails on this record ({error}); correct it in treeaccept.yaml") from None
        if key == "tool_calls" and value is not None:
            return calls_in(value, record)
        return embedded(value) if key in _STRUCTURED else value

    def found(self, record: Record) -> dict[str, Any]:
        """The keys of a turn whose paths lead to a value in this record."""
        return {key: value for key in self._paths if key not in _LISTS and (value := self.get(key, record)) is not None}

    def reached(self, value: Any) -> set[str]:
        """The keys whose paths lead anywhere in a value that may be of quite another shape."""
        keys = set()
        for key, path in self._paths.items():
            with suppress(ValueError):
                if path.search(value) is not None:
                    keys.add(key)
        return keys

    def applied(self, record: Record) -> Any:
        """The record as a turn result. Where a path finds nothing, the key of that name stays."""
        if not self._paths or not isinstance(record.value, dict):
            return record.value
        values = record.value | self.found(record)
        # A path that is a comparison gives false on a record of another shape, which must not hide a guess.
        return values | {"heuristic": True} if record.value.get("heuristic") is True else values


def tags_in(metadata: Any) -> dict[str, Any]:
    if not isinstance(metadata, dict):
        return {}
    tags = {key: metadata[key] for key in TAGS if metadata.get(key) is not None}
    return tags | {"given": embedded(tags["given"])} if "given" in tags else tags


def facts_in(metadata: Any) -> dict[str, Any]:
    """Only for metadata that the assistant wrote: the same keys on a test case would be expectations."""
    if not isinstance(metadata, dict):
        return {}
    return {key: value for key, value in metadata.items() if key in _FACTS and isinstance(value, _FACTS[key])}
