"""The tools that a model was offered, in the shape of any provider. What is no schema is passed over."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import msgspec

from treeaccept.logs.records import Record, embedded, first_of
from treeaccept.logs.turn import ToolSchema

Schemas = tuple[ToolSchema, ...]
_LISTS = ("tools", "functions", "functionDeclarations", "function_declarations", "function_tools", "available_tools")
_SETTINGS = ("config", "toolConfig", "invocation_params")  # the parts of a request that may hold its list
_WRAPPERS = ("function", "toolSpec", "custom")
_PARAMETERS = (
    *("parameters", "input_schema", "inputSchema"),
    *("parameters_json_schema", "parametersJsonSchema", "params"),
)


def schemas_beside(request: Any) -> Schemas:
    """Those that a request, or a record with a transcript, lists beside its messages."""
    holders = (request, *(first_of(request, key) for key in _SETTINGS))
    return next(filter(None, (schemas_in(first_of(holder, *_LISTS)) for holder in holders)), ())


def schemas_among(items: Iterable[Record]) -> Schemas:
    """Those that an MCP server listed, among the items of OpenAI's Responses API."""
    return schemas_in([item.value for item in items if first_of(item.value, "type") == "mcp_list_tools"])


def schemas_in(listed: Any) -> Schemas:
    """Those of a list of definitions. Every request repeats its list, so equal lists share one result."""
    if isinstance(listed, tuple):  # read already
        return listed
    return _schemas_of(msgspec.json.encode(listed)) if listed else ()


@lru_cache(maxsize=256)
def _schemas_of(encoded: bytes) -> Schemas:
    return tuple(_schemas(msgspec.json.decode(encoded)))


def _schemas(listed: Any) -> Iterator[ToolSchema]:
    listed = embedded(listed)
    if isinstance(listed, list):
        for item in listed:
            yield from _schemas(item)
    elif inner := first_of(listed, *_LISTS, *_WRAPPERS):
        yield from _schemas(inner)
    elif isinstance(first_of(listed, "name"), str) and (schema := _schema(listed)):
        yield schema


def _schema(definition: dict[str, Any]) -> ToolSchema | None:
    """None if it tells no more than the name."""
    description = first_of(definition, "description", "doc")
    parameters = embedded(first_of(definition, *_PARAMETERS))
    parameters = embedded(first_of(parameters, "json")) or parameters  # Bedrock
    schema = ToolSchema(
        name=definition["name"],
        description=description if isinstance(description, str) and description else None,
        parameters=parameters if first_of(parameters, "properties", "required") else None,
        read_only=_read_only(definition),
    )
    return None if schema == ToolSchema(schema.name) else schema


def _read_only(definition: dict[str, Any]) -> bool | None:
    hints = definition.get("annotations") or definition
    read_only = first_of(hints, "readOnlyHint", "read_only_hint", "read_only")
    if isinstance(read_only, bool):
        return read_only
    return False if first_of(hints, "destructiveHint", "destructive_hint") is True else None
