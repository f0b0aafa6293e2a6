"""What a project says about its conversations, so that it need not be guessed."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from treeaccept.dialogue.tools import Tool
from treeaccept.settings import Config
from treeaccept.text import spelling
from treeaccept.tree.scenario import Scenario


class Conventions(Struct, frozen=True):
    tools: Mapping[str, Tool] = {}  # by name, in order
    language: str | None = None


def conventions_of(config: Config, scenarios: Iterable[Scenario]) -> Conventions:
    """What treeaccept.yaml says of a tool comes before what a tree's conditions imply."""
    nodes = (node for scenario in scenarios for node in scenario.tree.nodes.values())
    writing = (node for node in nodes if node.asks.guards_a_write)
    tools = {name: Tool(name, told.does, "settings") for name, told in config.tools.items() if told.does}
    settled = set(map(spelling, tools))
    guarded = (name for node in writing for name in node.tools if spelling(name) not in settled)
    tools |= {name: Tool(name, "write", "tree") for name in guarded}
    return Conventions(dict(sorted(tools.items())), config.language)
