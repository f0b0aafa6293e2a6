"""What a tool does, from the best source that tells: the project, then the log's schemas, and its name only last."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct

from treeaccept.languages import language
from treeaccept.logs.records import first_of
from treeaccept.logs.turn import ToolSchema
from treeaccept.settings import Config, Does
from treeaccept.text import Doc, spelling
from treeaccept.text.json_values import as_list
from treeaccept.text.pattern import lazy
from treeaccept.tree.scenario import Scenario

_WORD = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_NAMESPACE = lazy(r".*(?:\.|__|/|:)")  # `mcp__shop__`, `orders.`
_PREAMBLE = lazy(r"(?i)\W*(?:(?:use|call) this(?: tool| function)? to |(?:this|a) (?:tool|function)(?: to| that)? )?")
_SENTENCE_END = lazy(r"[.\n]")
_ARTICLES = ("a", "an", "the")


class Tool(Struct, frozen=True, gc=False):
    name: str
    does: Does | None  # None where nothing tells
    known_by: Literal["settings", "tree", "schema", "name"]
    schema: ToolSchema | None = None
    is_done: bool = True  # false on a call whose `done_when` does not hold

    @property
    def may_write(self) -> bool:
        return self.does != "read"

    @property
    def may_change(self) -> bool:
        """Whether it may change something of the user's. Handing them over to a person or an agent does not."""
        return self.may_write and not self.hands_over

    @property
    def hands_over(self) -> bool:
        return _is_named("hands_over", self.name)

    @property
    def serves_agent(self) -> bool:
        """Whether it does nothing for the user, as `think` and `calculate` do."""
        return self.does == "read" and _is_named("serves_agent", self.name)

    def is_optional(self, argument: str) -> bool:
        """Whether its schema has the argument, and does not require it."""
        return first_of(self._properties, argument) is not None and argument not in self.required

    @property
    def required(self) -> list[str]:
        """The arguments that its schema requires. One that may be null is optional, as in OpenAI's strict mode."""
        listed = first_of(self.schema and self.schema.parameters, "required")
        names = [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []
        return [name for name in names if not _may_be_left_out(first_of(self._properties, name))]

    @property
    def _properties(self) -> Any:
        return first_of(self.schema and self.schema.parameters, "properties")


def _may_be_left_out(argument: Any) -> bool:
    if not isinstance(argument, dict):
        return False
    kinds = [argument.get("type"), *(first_of(choice, "type") for choice in as_list(argument.get("anyOf")))]
    return "default" in argument or bool(argument.get("nullable")) or any("null" in str(kind) for kind in kinds)


class Toolbox:
    """The tools of one conversation. Call it with a name to get the `Tool`, which is worked out once."""

    def __init__(self, told: Mapping[str, Tool], schemas: Mapping[str, ToolSchema]) -> None:
        self._told, self.schemas = told, schemas
        self._tools: dict[str, Tool] = {}

    def __call__(self, name: str) -> Tool:
        if name not in self._tools:
            self._tools[name] = self._told_of(name) or guessed_tool(name, self.schemas.get(name))
        return self._tools[name]

    def _told_of(self, name: str) -> Tool | None:
        spelled_alike = (tool for other, tool in self._told.items() if spelling(other) == spelling(name))
        told = self._told.get(name) or next(spelled_alike, None)
        return told and Tool(name, told.does, told.known_by, self.schemas.get(name))


def guessed_tool(name: str, schema: ToolSchema | None = None) -> Tool:
    """The tool as its schema tells, or else its name."""
    if schema and schema.read_only is not None:
        return Tool(name, "read" if schema.read_only else "write", "schema", schema)
    by_name = _does_by_name(name)
    described = _does_by_description(schema.description) if schema and schema.description else None
    if described is None or _is_named("serves_agent", name) or (described == "unsure" and by_name != "read"):
        return Tool(name, by_name, "name", schema)
    return Tool(name, None if described == "unsure" else described, "schema", schema)


@lru_cache(maxsize=10_000)
def words_of_name(name: str) -> tuple[str, ...]:
    """The words of a name in snake case, in camel case or with dots, in lower case."""
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=10_000)
def speaks_of_signing_in(names: tuple[str, ...], meaning: str) -> bool:
    """Whether these names, or what they are said to mean, are about finding out who the user is."""
    texts = [Doc(" ".join(words_of_name(name)), language("en")) for name in names] + [Doc(meaning)]
    return any(text.language.lists("tools").pattern(r"\b<signs_in>\b").search(text.flat) for text in texts)


def _is(entry: str, words: str) -> bool:
    return language("en").lists("tools").has(entry, words)


def _own_words(name: str) -> tuple[str, ...]:
    return words_of_name(_NAMESPACE.sub("", name)) or words_of_name(name)


@lru_cache(maxsize=10_000)
def _is_named(entry: str, name: str) -> bool:
    """Whether the whole name, but for its namespace, is in the entry."""
    return _is(entry, " ".join(_own_words(name)))


@lru_cache(maxsize=10_000)
def _does_by_name(name: str) -> Does | None:
    words = _own_words(name)
    if not words or words[:2] in (("check", "in"), ("check", "out")):
        return None
    if _also_writes(words):
        return "write"
    if _is_named("serves_agent", name) or _is("reads_if_first", words[0]):
        return "read"
    for word in words:
        if _is("reads", word):
            return "read"
        if _is("writes", word):
            return "write"
    is_fact = _is("facts", words[-1])
    if _is("writes_if_first", words[0]):
        return None if is_fact else "write"  # `refund_policy` reads, and `transfer_balance` writes
    return "read" if is_fact else None


@lru_cache(maxsize=10_000)
def _does_by_description(description: str) -> Does | Literal["unsure"] | None:
    """What the opening verb tells: "Gets the weather", "Use this tool to book a table". None if it opens with none.

    It is unsure of a verb that is not known, as in "Call a taxi", so that `get_ride` is not taken for a look-up.
    """
    words = _SENTENCE_END.split(_PREAMBLE.sub("", description, count=1), maxsplit=1)[0].lower().split()
    if len(words) < 2:
        return None
    for verb in (words[0], words[0].removesuffix("s"), words[0].removesuffix("es")):
        if verb == "return":  # a value, or goods
            return None
        if _is("reads", verb) or _is("reads_if_first", verb):
            return "unsure" if _also_writes(words) or words[1] in ("in", "out") else "read"
        if _is("writes", verb) or (_is("writes_if_first", verb) and words[1] in _ARTICLES):
            return "write"
    return "unsure" if words[1] in _ARTICLES else None


def _also_writes(words: Sequence[str]) -> bool:
    """Whether a verb that writes is joined to the first: `get_or_create_user`, `search_and_book`."""
    joined = (word for before, word in pairwise(words) if before in ("and", "or"))
    return any(_is("writes", word) or _is("writes_if_first", word) for word in joined if word != "return")


class Conventions(Struct, frozen=True):
    tools: Mapping[str, Tool] = {}  # by name, in order
    language: str | None = None
    done_when: Mapping[str, str] = {}  # by tool


def conventions_of(config: Config, scenarios: Iterable[Scenario]) -> Conventions:
    """What treeaccept.yaml says of a tool comes before what a tree's conditions imply."""
    nodes = (node for scenario in scenarios for node in scenario.tree.nodes.values())
    writing = (node for node in nodes if node.asks.guards_a_write)
    tools = {name: Tool(name, told.does, "settings") for name, told in config.tools.items() if told.does}
    settled = set(map(spelling, tools))
    guarded = (name for node in writing for name in node.tools if spelling(name) not in settled)
    tools |= {name: Tool(name, "write", "tree") for name in guarded}
    done_when = {name: told.done_when for name, told in sorted(config.tools.items()) if told.done_when}
    return Conventions(dict(sorted(tools.items())), config.language, done_when)
