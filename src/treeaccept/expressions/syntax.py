"""The text of an expression to its syntax tree. All that is not listed here is refused."""

import ast
import warnings
from collections.abc import Collection
from functools import lru_cache

from treeaccept.errors import suggest
from treeaccept.expressions.values import FUNCTIONS, METHODS, OPERATORS

LONGEST = 2000  # characters
DEEPEST = 40
CONSTANTS = {"true": True, "false": False, "null": None}  # as YAML and JSON spell them
_ALLOWED = (
    *(ast.BoolOp, ast.And, ast.Or, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, *OPERATORS),
    *(ast.Constant, ast.List, ast.Tuple, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Call),
    *(ast.ListComp, ast.GeneratorExp, ast.Load),
)
_TOO_DEEP = f"it is nested more than {DEEPEST} deep; split it"


class Refused(Exception):
    """What is wrong with an expression, and the mend."""


@lru_cache(maxsize=1024)
def parsed(text: str) -> ast.expr:
    if len(text) > LONGEST:
        raise Refused(f"it is longer than {LONGEST} characters; split it, or move its values to a table")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(text.strip().splitlines()), mode="eval").body
    except (SyntaxError, ValueError) as error:
        why = error.msg if isinstance(error, SyntaxError) else "a character cannot be read"
        raise Refused(f"it is no expression ({why}); write it as in Python: `args.days <= 14`") from None
    except (RecursionError, MemoryError):
        raise Refused(_TOO_DEEP) from None


def fault_in(text: str, names: Collection[str]) -> str | None:
    """Why the expression cannot be judged with these names, and the mend."""
    try:
        _check(parsed(text), {*names, *CONSTANTS}, 0)
    except Refused as refused:
        return str(refused)
    return None


def _check(node: ast.AST, names: set[str], depth: int) -> None:
    if depth > DEEPEST:
        raise Refused(_TOO_DEEP)
    if not isinstance(node, _ALLOWED):
        raise Refused(f"Python's `{type(node).__name__}` is not allowed; use comparisons, + - * / and lists")
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) if name.startswith("_"):
            raise Refused(f'`{name}` starts with an underscore; for a key of that name, write `["{name}"]`')
        case ast.Name(id=name) if name not in names:
            raise Refused(f"unknown name `{name}`; {suggest(name, sorted(names))}")
        case ast.Constant(value=value) if not isinstance(value, str | int | float | None):
            raise Refused("it has a value that is neither a text nor a number; correct it")
        case ast.Constant(value=int() | float() as value) if value >= 10**28:
            raise Refused("it has a number of more than 28 digits; put it in quotes")
        case ast.Call():
            children = [*_check_called(node.func), *node.args, *node.keywords]
        case ast.ListComp() | ast.GeneratorExp():
            for loop in node.generators:
                depth += 1
                _check(loop.iter, names, depth)
                names = names | set(loop_names(loop))
                for condition in loop.ifs:
                    _check(condition, names, depth)
            children = [node.elt]
    for child in children:
        _check(child, names, depth + 1)


def _check_called(called: ast.expr) -> list[ast.expr]:
    """Returns the value whose method it is, if any."""
    match called:
        case ast.Name(id=name) if name not in FUNCTIONS:
            raise Refused(f"unknown function `{name}`; {suggest(name, FUNCTIONS)}")
        case ast.Attribute(attr=name) if name not in METHODS:
            raise Refused(f"unknown method `{name}`; {suggest(name, METHODS)}")
        case ast.Name():
            return []
        case ast.Attribute():
            return [called.value]
    raise Refused("only a function or a method can be called; correct it")


def loop_names(loop: ast.comprehension) -> list[str]:
    targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
    names = [target.id for target in targets if isinstance(target, ast.Name) and not target.id.startswith("_")]
    if len(names) < len(targets) or loop.is_async:
        raise Refused("a loop takes plain names with no leading underscore; write `for item in args.items`")
    return names
