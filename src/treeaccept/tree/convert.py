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
_NUMBER = re.compile(r"-?\d{1,18}(\.\d+)?")
_JSON_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?")  # 007 is a code
_type_info = cache(types.type_info)


def convert(document: Document, model: type[Model], exact: bool = False) -> Model:
    """Where the document has problems, keys of the result may be `None` against their types."""
    if not isinstance(document.root.value, dict):
        raise refuse(document.path, document.root.line, "must be a map of keys to values; see the docs for a sample")
    document.exact = exact
    version = document.get("format")
    if version and version.value != str(FORMAT) and hasattr(model, "format"):
        message = f"`format` is not {FORMAT}, the newest that this release reads; correct it, or upgrade treeaccept"
        raise refuse(document.path, version.line, message)
    return cast(Model, _convert(document, document.root, _type_info(cast(Any, model)), "the file"))


def _convert(document: Document, item: Item, kind: types.Type, name: str) -> Any:
    value = _shaped(document, item, kind, name)
    rules = (kind.extra_json_schema or {}) if isinstance(kind, types.Metadata) and value is not None else {}
    if rules.get("const", value) != value:
        document.fault(item.line, f"{name} must be {str(rules['const']).lower()}; correct it")
    if rules.get("uniqueItems") and len(set(value)) < len(value):
        document.fault(item.line, f"{name} holds a duplicate; remove it")
    return value


def _shaped(document: Document, item: Item, kind: types.Type, name: str) -> Any:
    shape = _fitting(item, kind)
    value: Any = item.value
    match shape:
        case None:
            mend = "put quotes around a text that starts with `{`" if _is_bare_placeholder(item) else "correct it"
            document.fault(item.line, f"{name} must be {_describe(kind)}; {mend}")
        case types.StrType() if item.bare and document.exact and (document.is_json or item.is_null):
            document.fault(item.line, f"{name} must be a text; put it in quotes")
        case types.StructType():
            return _struct(document, item, shape, name)
        case types.DictType():
            filled = {key: child for key, child in value.items() if not _is_blank(child, shape.value_type)}
            return {key: _convert(document, child, shape.value_type, f"`{key}`") for key, child in filled.items()}
        case types.VarTupleType():
            children = value if isinstance(value, list) else [item]
            _check_range(document, item, len(children), shape.min_length, shape.max_length, f"the length of {name}")
            converted = (_convert(document, child, shape.item_type, f"each item of {name}") for child in children)
            return tuple(child for child in converted if child is not None)
        case types.AnyType() if _is_bare_placeholder(item):
            document.fault(item.line, f"{name} is a map with no value; put quotes around a text that starts with `{{`")
        case types.AnyType():
            return _untyped(item, is_json=kind == _type_info(cast(Any, Json)))
        case _:
            return _scalar(document, item, shape, name)
    return None


def _is_bare_placeholder(item: Item) -> bool:
    """YAML reads `{item}` as a map."""
    children = list(item.value.values()) if isinstance(item.value, dict) else []
    return len(children) == 1 and children[0].bare and children[0].value == ""


def _is_blank(item: Item, kind: types.Type) -> bool:
    """`key:` with nothing after it, where that can only mean "none yet"."""
    return item.bare and item.value == "" and not isinstance(kind, types.StructType)


def _fitting(item: Item, kind: types.Type) -> types.Type | None:
    """The alternative of `kind` that has the item's shape."""
    value = item.value
    match kind:
        case types.StrType() | types.LiteralType():
            fits = isinstance(value, str)
        case types.Metadata():
            return _fitting(item, kind.type) or (kind.type if kind.extra and _fits_one(item, kind.type) else None)
        case types.UnionType():
            return next(filter(None, (_fitting(item, choice) for choice in kind.types)), None)
        case types.StructType() | types.DictType():
            fits = isinstance(value, dict)
        case types.VarTupleType():
            fits = isinstance(value, list)
        case types.BoolType():
            fits = item.bare and str(value).lower() in _BOOLEANS
        case types.IntType() | types.FloatType():
            number = item.bare and _NUMBER.fullmatch(str(value))
            fits = bool(number and (isinstance(kind, types.FloatType) or not number[1]))
        case _:
            fits = isinstance(kind, types.AnyType)
    return kind if fits else None


def _fits_one(item: Item, many: types.Type) -> bool:
    return isinstance(many, types.VarTupleType) and _fitting(item, many.item_type) is not None


def _struct(document: Document, item: Item, shape: types.StructType, name: str) -> Any:
    given = cast(dict[str, Item], item.value)
    fields = {field.encode_name: field for field in shape.fields}
    values: dict[str, Any] = {}
    for key, child in given.items():
        if key not in fields:
            if shape.forbid_unknown_fields and key != "$schema":
                document.fault(child.line, f"unknown key `{key}`; {suggest(key, fields)}")
        elif not child.is_null:
            value = _convert(document, child, fields[key].type, f"`{key}`")
            if value is not None or fields[key].required:
                values[fields[key].name] = value
    for key, field in fields.items():
        if field.required and field.name not in values:
            document.fault(item.line, f"{name} has no `{key}`; add it as {_describe(field.type)}")
            values[field.name] = None
    return shape.cls(**values)


def _scalar(document: Document, item: Item, shape: types.Type, name: str) -> Any:
    text = cast(str, item.value)
    match shape:
        case types.StrType() if shape.min_length and not text.strip():
            document.fault(item.line, f"{name} is empty; fill it in or remove it")
        case types.StrType() if shape.pattern and not re.fullmatch(shape.pattern, text):
            document.fault(item.line, f"{name} is `{text}`; make it match {shape.pattern}")
        case types.LiteralType():
            choices = {str(choice).casefold(): choice for choice in shape.values}
            if text in shape.values or (text.casefold() in choices and not document.exact):
                return choices[text.casefold()]
            document.fault(item.line, f"{name} cannot be `{text}`; {suggest(text, map(str, shape.values))}")
        case types.BoolType():
            return _BOOLEANS[text.lower()]
        case types.IntType() | types.FloatType():
            number = float(text) if "." in text else int(text)
            _check_range(document, item, number, shape.ge, shape.le, name)
            return number
        case _:
            return text
    return None


def _check_range(document: Document, item: Item, value: float, low: Any, high: Any, name: str) -> None:
    if low is not None and value < low:
        document.fault(item.line, f"{name} is {value}; make it at least {low}")
    if high is not None and value > high:
        document.fault(item.line, f"{name} is {value}; make it at most {high}")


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
            one_or_many = kind.extra and isinstance(kind.type, types.VarTupleType)
            return f"{_describe(cast(Any, kind.type).item_type)} or a list" if one_or_many else _describe(kind.type)
        case types.UnionType():
            return " or ".join(_describe(choice) for choice in kind.types if not isinstance(choice, types.NoneType))
        case types.LiteralType():
            return " or ".join(f"`{choice}`" for choice in kind.values)
        case types.StructType() | types.DictType():
            return "a map"
        case types.VarTupleType():
            return "a list"
        case types.BoolType():
            return "true or false"
        case types.IntType():
            return "a whole number"
        case types.FloatType():
            return "a number"
    return "a text"
