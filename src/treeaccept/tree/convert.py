"""A document to a model. Every fault is noted on the document, and conversion goes on past it."""

import json
import re
from functools import cache
from typing import Any, TypeVar, cast

from msgspec import inspect as types

from treeaccept.errors import refuse, suggest
from treeaccept.tree.authored import FORMAT, Json
from treeaccept.tree.document import Document, Item

Model = TypeVar("Model")

_BOOLEANS = {"true": True, "false": False}
_WHOLE_NUMBER = re.compile(r"-?\d{1,18}")
_DECIMAL = re.compile(r"-?\d{0,18}\.\d+")
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?")  # 007 is a code
_DESCRIPTIONS: dict[type, str] = {
    types.StructType: "a map",
    types.DictType: "a map",
    types.VarTupleType: "a list",
    types.BoolType: "true or false",
    types.IntType: "a whole number",
    types.FloatType: "a number",
}
_UNFIT = object()  # the item has another shape than its type
_type_info = cache(types.type_info)


def convert(document: Document, model: type[Model], exact: bool = False) -> Model:
    """Where the document has problems, keys of the result may be `None` against their types.

    `exact` is for other people's formats: letter case, JSON's types and one item for a list are not forgiven.
    """
    if not isinstance(document.root.value, dict):
        raise refuse(document.path, document.root.line, "must be a map of keys to values; see the docs for a sample")
    version = document.get("format")
    if version and version.value != str(FORMAT) and hasattr(model, "format"):
        message = f"`format` is not {FORMAT}, the newest that this release reads; correct it, or upgrade treeaccept"
        raise refuse(document.path, version.line, message)
    return cast(Model, _Converter(document, exact).value(document.root, _type_info(cast(Any, model)), "the file"))


class _Converter:
    """Each method takes an item, its type, and what messages call it."""

    def __init__(self, document: Document, exact: bool) -> None:
        self.fault, self.is_json, self.exact = document.fault, document.is_json, exact

    def value(self, item: Item, kind: types.Type, name: str) -> Any:
        if (value := self.if_it_fits(item, kind, name)) is not _UNFIT:
            return value
        mend = "put quotes around a text that starts with `{`" if _is_bare_placeholder(item) else "correct it"
        self.fault(item.line, f"{name} must be {_describe(kind)}; {mend}")
        return None

    def if_it_fits(self, item: Item, kind: types.Type, name: str) -> Any:
        """`_UNFIT` comes with no fault noted, so that another type may be tried."""
        match item.value, kind:
            case str(text), types.StrType() | types.LiteralType():
                return self.text(item, kind, name)
            case _, types.Metadata():
                return self.constrained(item, kind, name)
            case _, types.UnionType():
                tried = (self.if_it_fits(item, choice, name) for choice in kind.types)
                return next((value for value in tried if value is not _UNFIT), _UNFIT)
            case dict(children), types.StructType():
                return self.struct(item, children, kind, name)
            case dict(children), types.DictType():
                filled = ((key, child) for key, child in children.items() if not _is_blank(child, kind.value_type))
                return {key: self.value(child, kind.value_type, f"`{key}`") for key, child in filled}
            case list(items), types.VarTupleType():
                self.check_range(item, len(items), kind.min_length, kind.max_length, f"the length of {name}")
                values = (self.value(child, kind.item_type, f"each item of {name}") for child in items)
                return tuple(value for value in values if value is not None)
            case _, types.VarTupleType() if not self.exact:  # one item will do for a list
                only = self.if_it_fits(item, kind.item_type, name)
                return only if only is _UNFIT else () if only is None else (only,)
            case _, types.AnyType() if _is_bare_placeholder(item):
                self.fault(item.line, f"{name} is a map with no value; put quotes around a text that starts with `{{`")
                return None
            case _, types.AnyType():
                return _untyped(item, is_json=False)
            case str(text), types.BoolType() if item.bare:
                return _BOOLEANS.get(text.lower(), _UNFIT)
            case str(text), types.IntType() | types.FloatType() if item.bare and _WHOLE_NUMBER.fullmatch(text):
                return self.check_range(item, int(text), kind.ge, kind.le, name)
            case str(text), types.FloatType() if item.bare and _DECIMAL.fullmatch(text):
                return self.check_range(item, float(text), kind.ge, kind.le, name)
        return _UNFIT

    def constrained(self, item: Item, kind: types.Metadata, name: str) -> Any:
        if isinstance(kind.type, types.AnyType) and kind == _type_info(cast(Any, Json)):
            return self.value(item, kind.type, name) if _is_bare_placeholder(item) else _untyped(item, is_json=True)
        value = self.if_it_fits(item, kind.type, name)
        rules = {} if value is None or value is _UNFIT else kind.extra_json_schema or {}
        if rules.get("const", value) != value:
            self.fault(item.line, f"{name} must be {str(rules['const']).lower()}; correct it")
        if rules.get("uniqueItems") and len(set(value)) < len(value):
            self.fault(item.line, f"{name} holds a duplicate; remove it")
        return value

    def struct(self, item: Item, given: dict[str, Item], kind: types.StructType, name: str) -> Any:
        fields = {field.encode_name: field for field in kind.fields}
        values: dict[str, Any] = {}
        for key, child in given.items():
            if key in fields and not child.is_null:
                value = self.value(child, fields[key].type, f"`{key}`")
                if value is not None or fields[key].required:
                    values[fields[key].name] = value
            elif key not in fields and kind.forbid_unknown_fields and key != "$schema":
                self.fault(child.line, f"unknown key `{key}`; {suggest(key, fields)}")
        for key, field in fields.items():
            if field.required and field.name not in values:
                self.fault(item.line, f"{name} has no `{key}`; add it as {_describe(field.type)}")
                values[field.name] = None
        return kind.cls(**values)

    def text(self, item: Item, kind: types.StrType | types.LiteralType, name: str) -> Any:
        text = cast(str, item.value)
        if isinstance(kind, types.LiteralType):
            for choice in kind.values:
                if text == choice or (text.casefold() == str(choice).casefold() and not self.exact):
                    return choice
            self.fault(item.line, f"{name} cannot be `{text}`; {suggest(text, map(str, kind.values))}")
        elif self.exact and item.bare and (self.is_json or item.is_null):
            self.fault(item.line, f"{name} must be a text; put it in quotes")
        elif kind.min_length and not text.strip():
            self.fault(item.line, f"{name} is empty; fill it in or remove it")
        elif kind.pattern and not re.fullmatch(kind.pattern, text):
            self.fault(item.line, f"{name} is `{text}`; make it match {kind.pattern}")
        else:
            return text
        return None

    def check_range(self, item: Item, number: float, low: Any, high: Any, name: str) -> float:
        if low is not None and number < low:
            self.fault(item.line, f"{name} is {number}; make it at least {low}")
        if high is not None and number > high:
            self.fault(item.line, f"{name} is {number}; make it at most {high}")
        return number


def _is_bare_placeholder(item: Item) -> bool:
    """YAML reads `{item}` as a map."""
    children = list(item.value.values()) if isinstance(item.value, dict) else []
    return len(children) == 1 and children[0].bare and children[0].value == ""


def _is_blank(item: Item, kind: types.Type) -> bool:
    """`key:` with nothing after it, where that can only mean "none yet"."""
    return item.bare and item.value == "" and not isinstance(kind, types.StructType)


def _untyped(item: Item, is_json: bool) -> Any:
    if isinstance(item.value, dict):
        return {key: _untyped(child, is_json) for key, child in item.value.items()}
    if isinstance(item.value, list):
        return [_untyped(child, is_json) for child in item.value]
    if not (is_json and item.bare):
        return item.value
    if _JSON_NUMBER.fullmatch(item.value):
        return json.loads(item.value)
    return None if item.is_null else _BOOLEANS.get(item.value.lower(), item.value)


def _describe(kind: types.Type) -> str:
    match kind:
        case types.Metadata():
            return _describe(kind.type)
        case types.UnionType():
            return " or ".join(_describe(choice) for choice in kind.types if not isinstance(choice, types.NoneType))
        case types.VarTupleType(item_type=types.DictType()):
            return "a map, or a list of them"
        case types.LiteralType():
            return " or ".join(f"`{choice}`" for choice in kind.values)
    return _DESCRIPTIONS.get(type(kind), "a text")
