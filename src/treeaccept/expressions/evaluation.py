"""Whether an expression holds, and the values that decided. No attribute of a Python object is ever read."""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from simpleeval import SimpleEval

from treeaccept.expressions.syntax import CONSTANTS, loop_names, parsed
from treeaccept.expressions.values import FUNCTIONS, METHODS, OPERATORS, Unknown, items_of, number, own, truth

MOST_STEPS = 200_000  # each part that is worked out is one, and so is each value that is built or compared
_CHARACTERS_IN_A_STEP = 20
_PARTS_OF_A_TIME = ("year", "month", "day", "hour", "minute")
_SHOWN_FUNCTIONS = ("len", "sum", "hours", "days")


class Seen(NamedTuple):
    """A value that an expression read."""

    node: ast.expr
    label: str | None  # the key that it stood under
    value: Any


class Outcome(NamedTuple):
    holds: bool | None  # None where it cannot be told
    seen: list[Seen]
    why_unknown: str = ""


class _TooMuchWork(Exception):
    pass


def evaluate(text: str, look_up: Callable[[str], Any], alike: Callable[[str, str], bool] = operator.eq) -> Outcome:
    """For a text in which `fault_in` found nothing. `look_up` gives a name's JSON value, or raises `Unknown`."""
    evaluator = _Evaluator(look_up, alike)
    try:
        value = evaluator.eval(text, parsed(text))
    except Unknown as unknown:
        return Outcome(None, [], str(unknown))
    except (_TooMuchWork, RecursionError):
        return Outcome(None, [], f"it takes more than {MOST_STEPS:,} steps; make it simpler")
    if isinstance(value, str) and value and value.lower() not in CONSTANTS:
        return Outcome(None, [], "it gives a text, and neither true nor false; compare that with a value")
    return Outcome(truth(value), evaluator.seen)


class _Evaluator(SimpleEval):  # type: ignore[misc]
    def __init__(self, look_up: Callable[[str], Any], alike: Callable[[str, str], bool]) -> None:
        operators = {kind: self._metered(function) for kind, function in OPERATORS.items()}
        super().__init__(operators=operators, functions={}, names={})
        self.nodes |= dict.fromkeys((ast.List, ast.Tuple), self._eval_list)
        self.nodes |= dict.fromkeys((ast.ListComp, ast.GeneratorExp), self._eval_comprehension)
        self.look_up, self.alike = look_up, alike
        self.loop_values: dict[str, Any] = {}
        self.seen: list[Seen] = []
        self.steps = 0

    def _spend(self, value: Any = None) -> None:
        """Counts all that the value holds, so that a list which shares its parts costs what comparing it does."""
        self.steps += 1 + (len(value) // _CHARACTERS_IN_A_STEP if isinstance(value, str) else 0)
        if self.steps > MOST_STEPS:
            raise _TooMuchWork
        if isinstance(value, list | dict):
            for item in value.items() if isinstance(value, dict) else value:
                self._spend(list(item) if isinstance(item, tuple) else item)

    def _metered(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def metered(*values: Any) -> Any:
            self._spend(list(values))
            return function(*values)

        return metered

    def _eval(self, node: ast.expr) -> Any:
        self._spend()
        try:
            return own(self.nodes[type(node)](node))
        except (TypeError, ValueError, ArithmeticError, OSError):
            raise Unknown(f"`{ast.unparse(node)}` cannot be worked out from such values") from None

    def _or_unknown(self, node: ast.expr) -> Any:
        try:
            return self._eval(node)
        except Unknown as unknown:
            self.steps += 100  # its message took time to write
            return Unknown(str(unknown))

    def _noted(self, node: ast.expr, label: str | None, value: Any) -> Any:
        if not isinstance(value, list | dict):
            self.seen.append(Seen(node, label, value))
        return value

    def _eval_name(self, node: ast.Name) -> Any:
        if node.id in self.loop_values:
            return self._noted(node, node.id, self.loop_values[node.id])
        return CONSTANTS[node.id] if node.id in CONSTANTS else self._noted(node, node.id, self.look_up(node.id))

    def _eval_attribute(self, node: ast.Attribute) -> Any:
        whole = self._eval(node.value)
        if isinstance(whole, date) and node.attr in _PARTS_OF_A_TIME:
            return whole.timetuple()[_PARTS_OF_A_TIME.index(node.attr)]
        return self._field(node, whole, node.attr)

    def _eval_subscript(self, node: ast.Subscript) -> Any:
        whole = self._eval(node.value)
        if isinstance(node.slice, ast.Slice):
            self._spend(whole)
            ends = (node.slice.lower, node.slice.upper, node.slice.step)
            return _sequence(whole)[slice(*(_place(self._eval(end)) if end else None for end in ends))]
        key = self._eval(node.slice)
        if isinstance(whole, dict) and isinstance(key, str | Decimal | date | bool):
            return self._field(node, whole, str(key))
        with suppress(IndexError):
            return _sequence(whole)[_place(key)]
        raise Unknown(f"there is no `{ast.unparse(node)}`")

    def _field(self, node: ast.expr, whole: Any, key: str) -> Any:
        if isinstance(whole, dict):
            if key in whole:
                return self._noted(node, key, whole[key])
            self._spend([[label, key] for label in whole])
            for label in whole:
                if self.alike(label, key):
                    return self._noted(node, label, whole[label])
        raise Unknown(f"there is no `{ast.unparse(node)}`")

    def _eval_call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Attribute):
            values = [self._eval(part) for part in (node.func.value, *node.args)]
            value = self._metered(METHODS[node.func.attr])(*values)
            if node.func.attr == "get":
                return self._noted(node, str(values[1]), value)
            self._spend(value)
            return value
        name, start = ast.unparse(node.func), len(self.seen)
        match node.args:
            case [ast.GeneratorExp() | ast.ListComp() as loop] if name in ("any", "all"):
                return self._decided_by_one(name, loop)
        value = self._metered(FUNCTIONS[name])(*map(self._eval, node.args))
        if name in ("len", "sum"):
            del self.seen[start:]  # the total tells more than its parts
        return self._noted(node, None, value) if name in _SHOWN_FUNCTIONS else value

    def _decided_by_one(self, name: str, loop: ast.GeneratorExp | ast.ListComp) -> Any:
        """`any` or `all`. Only the values of the item that decides are kept."""
        outer, start, items = self.loop_values, len(self.seen), []
        try:
            for _ in self._rounds(loop.generators):
                items.append(item := self._or_unknown(loop.elt))
                if not isinstance(item, Unknown) and truth(item) is (name == "any"):
                    break
                del self.seen[start:]
        finally:
            self.loop_values = outer
        return FUNCTIONS[name](items)

    def _eval_comprehension(self, node: ast.GeneratorExp | ast.ListComp) -> list[Any]:
        outer = self.loop_values
        try:
            return [self._eval(node.elt) for _ in self._rounds(node.generators)]
        finally:
            self.loop_values = outer

    def _rounds(self, loops: list[ast.comprehension]) -> Iterator[None]:
        """Sets the names of the loops for each round."""
        if not loops:
            yield
            return
        loop, outer, names = loops[0], self.loop_values, loop_names(loops[0])
        items = items_of(self._eval(loop.iter))
        self.steps += len(items)
        for item in items:
            values = items_of(item) if isinstance(loop.target, ast.Tuple) else [item]
            self.loop_values = outer | dict(zip(names, values, strict=True))
            if all(truth(self._eval(condition)) for condition in loop.ifs):
                yield from self._rounds(loops[1:])

    def _eval_list(self, node: ast.List | ast.Tuple) -> list[Any]:
        return [self._eval(item) for item in node.elts]

    def _eval_ifexp(self, node: ast.IfExp) -> Any:
        return self._eval(node.body if truth(self._eval(node.test)) else node.orelse)

    def _eval_boolop(self, node: ast.BoolOp) -> Any:
        """A part that is unknown matters only if no other decides."""
        unknown, is_or = None, isinstance(node.op, ast.Or)
        for part in node.values:
            value = self._or_unknown(part)
            if isinstance(value, Unknown):
                unknown = unknown or value
            elif truth(value) is is_or:
                return value
        if unknown:
            raise unknown
        return value


def _sequence(value: Any) -> str | list[Any]:
    if not isinstance(value, str | list):
        raise TypeError
    return value


def _place(value: Any) -> int:
    return int(float(number(value)))
