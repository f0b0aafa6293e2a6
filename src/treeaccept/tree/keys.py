"""The keys that checks have in a tree."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Literal, get_args

from treeaccept.tree.authored import Texts

if TYPE_CHECKING:
    from treeaccept.tree.schema import Tree


class Column(StrEnum):
    """The columns of the matrix that show what a tree asks."""

    MEANING = "expected business meaning"
    INTENT = "expected intent"
    CAPABILITY = "expected capability / recipe"
    INVARIANTS = "required carryover invariants"
    SHAPE = "expected answer shape"
    DIRECT_ANSWER = "expected direct answer"
    USEFULNESS = "business usefulness expectation"


# What a key's values are to the binding, which works out what a turn should hold before any check runs.
Use = Literal[
    "picked",  # the slot of the object that the user picks from the parent's answer
    "in_focus",  # the slot of the object that the parent was about
    "carried",  # slots that keep the parent's value
    "carried_if_set",  # the same, where there is one
    "dropped",  # slots that lose the parent's value
    "route",  # the route family that the turn stays in or moves to
    "tools",  # the capabilities that do the node's work
    "guard",  # a condition on doing that work
    "excuses",  # the errors of its tools that are no fault, so that adding one asks for less
    "labels",  # the labels that the answer shows
    "answers",  # the texts that give the answer
    "sorting",  # the order of the answer's rows
    "guidance",  # prose for a reviewer
]


def any_dropped(before: set[str], after: set[str]) -> bool:
    """For values that must all hold."""
    return bool(before - after)


def more_accepted(before: set[str], after: set[str]) -> bool:
    """For values of which one is enough."""
    return not after or len(after) > len(before)


def fewer(before: set[str], after: set[str]) -> bool:
    """For texts that may be reworded, but not dropped."""
    return len(after) < len(before)


def loosened(before: set[str], after: set[str]) -> bool:
    """For texts that an answer must say. They may be reworded, but not dropped, cut down, or stripped of a value."""
    added = [text.casefold() for text in after - before]
    dropped = [old for old in map(str.casefold, before - after) if not any(old in new for new in added)]
    return fewer(before, after) or any(_says_less(new, old) for old in dropped for new in added)


def _says_less(new: str, old: str) -> bool:
    return new in old or 2 * len(new) < len(old) or new.count("{") < old.count("{")


def narrowed(before: set[str], after: set[str]) -> bool:
    """For texts that an answer must not say. A longer one forbids less."""
    added, dropped = ([text.casefold() for text in texts] for texts in (after - before, before - after))
    return fewer(before, after) or any(old in new and old not in added for old in dropped for new in added)


def any_added(before: set[str], after: set[str]) -> bool:
    """For values that excuse a failure."""
    return bool(after - before)


def never(before: set[str], after: set[str]) -> bool:
    return False


@dataclass(frozen=True)
class Key:
    """A key of a node or of an edge's `invariants`: what it holds, how the matrix shows it, and what weakens it."""

    name: str
    on: Literal["node", "edge"] = "node"
    type: Any = Texts
    default: Any = ()
    use: Use | None = None
    refusal: "Callable[[Any, Tree], str | None] | None" = None  # why a value of the right type still cannot be judged
    guards_a_write: bool = False  # only work that changes something has it
    names_rules: bool = False  # a map of rules, each refused and counted by itself; a finding's slot is the name
    is_waiver: bool = False  # true by default; `false`, on a node or on the whole tree, switches its check off

    column: Column | None = None  # by default, the invariants' for an edge and the usefulness for a node
    place: int = 100  # among the keys of a row; the lowest comes first
    heads_column: bool = False  # shown without its name
    is_prose: bool = False  # one text, whose commas part nothing
    shown_on_object_edges: bool = False  # since it judges the action on the edge's object too
    as_shown: Callable[[Any], Any] | None = None  # the value as one text or several, where it is neither

    asks_less: Callable[[set[str], set[str]], bool] = any_dropped  # of its values as shown, before and after
    stronger_key: str = ""  # a value that moves there asks for more
    decides: tuple[str | None, ...] = ()  # the defect classes that rewriting it can make vanish

    @property
    def shown_in(self) -> Column:
        return self.column or (Column.INVARIANTS if self.on == "edge" else Column.USEFULNESS)


def waiver(name: str, column: Column | None = None) -> Key:
    return Key(name, type=bool | None, default=None, is_waiver=True, column=column)


def digest(text: str) -> str:
    """Stands in the matrix for what is too long or too private to show, so that a diff still sees it change."""
    return sha256(text.encode(errors="replace")).hexdigest()[:16].translate(str.maketrans("0123456789", "ghijklmnop"))


def as_tuple(value: Any) -> tuple[Any, ...]:
    """A key's values, whether it was written as one, as a list or as a map."""
    if isinstance(value, tuple | list | dict):
        return tuple(value)
    return (value,) if value else ()


class Asks(dict[str, Any]):
    """What a node, an edge or a whole tree asks: the value of each key that it may have."""

    def __init__(self, keys: Iterable[Key] = (), values: Mapping[str, Any] = {}) -> None:
        self.used_as: dict[Use, tuple[Any, ...]] = dict.fromkeys(get_args(Use), ())
        self.guards_a_write = False
        for key in keys:
            self[key.name] = value = values.get(key.name, key.default)
            if value and key.guards_a_write:
                self.guards_a_write = True
            if value and key.use:
                self.used_as[key.use] += as_tuple(value)

    @property
    def objects(self) -> tuple[str, ...]:
        """The slots of the objects that an edge is about."""
        return self.used_as["picked"] + self.used_as["in_focus"]

    @property
    def carried(self) -> tuple[str, ...]:
        """Every slot that must survive an edge."""
        return self.objects + self.used_as["carried"] + self.used_as["carried_if_set"]
