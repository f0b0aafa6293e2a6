"""What a tool does, from the best source that tells."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from treeaccept.logs.turn import ToolSchema
from treeaccept.text.actions import actions_of_tool, is_aside, only_reads


class Tool(Struct, frozen=True, gc=False):
    name: str
    does: Literal["read", "write"] | None  # None where nothing tells
    known_by: Literal["settings", "tree", "schema", "name"]
    schema: ToolSchema | None = None

    @property
    def may_write(self) -> bool:
        return self.does != "read"


@lru_cache(maxsize=10_000)
def guessed_tool(name: str) -> Tool:
    reads = only_reads(name) or is_aside(name)
    return Tool(name, "read" if reads else "write" if actions_of_tool(name) else None, "name")
