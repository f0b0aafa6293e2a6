"""The functions of `--tools`, as a model is offered them and calls them."""

import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from treeaccept.errors import refuse
from treeaccept.live.calling import CallFailed, call, imported
from treeaccept.logs.calls import Call


class Toolbox:
    """The names in the module's `__all__`, or else the public functions that it defines itself."""

    def __init__(self, name: str, timeout: float, left_out: object = None) -> None:
        module = imported(name, "a module, such as bank.tools")
        found = _functions_of(module) if inspect.ismodule(module) else {}
        self._functions = {tool: function for tool, function in found.items() if function is not left_out}
        if not self._functions:
            raise refuse(name, None, "is no module with public functions; define the tools there, or fill `__all__`")
        self._timeout = timeout
        self._arguments, self.schemas = {}, []
        for tool, function in self._functions.items():
            try:
                self._arguments[tool] = _arguments_of(function)
                parameters = _schema_of(self._arguments[tool])
            except (NameError, TypeError, ValueError) as error:
                fault = f"has a parameter that JSON cannot hold ({error}); give it a plain type"
                raise refuse(f"{name}:{tool}", None, fault) from None
            self.schemas.append({"name": tool, "description": inspect.getdoc(function) or "", "parameters": parameters})

    async def run(self, asked: Call) -> Call:
        """The call with its result. What goes wrong is a result too, for the model to deal with."""
        try:
            if asked["name"] not in self._functions:
                raise CallFailed(f"there is no tool `{asked['name']}`")
            arguments = msgspec.convert(asked["arguments"] or {}, self._arguments[asked["name"]], strict=False)
            function = partial(self._functions[asked["name"]], **msgspec.structs.asdict(arguments))
            result = await call(function, self._timeout)
        except (CallFailed, msgspec.ValidationError) as error:
            return asked | {"result": {"error": str(error)}, "error": True}
        return asked | {"result": _as_json(result)}


def call_messages(said: dict[str, Any], calls: list[Call], place: int) -> list[dict[str, Any]]:
    """The model's message with its calls, and one with each result. `place` sets apart the ids that we make up."""
    asked, results = [], []
    for number, one in enumerate(calls):
        id = one["id"] or f"call_{place}_{number}"
        function = {"name": one["name"], "arguments": json.dumps(one["arguments"] or {}, ensure_ascii=False)}
        asked.append({"id": id, "type": "function", "function": function})
        text = one["result"] if isinstance(one["result"], str) else json.dumps(one["result"], ensure_ascii=False)
        results.append({"role": "tool", "tool_call_id": id, "content": text})
    return [{"role": "assistant", "content": said.get("content"), "tool_calls": asked}, *results]


def _functions_of(module: Any) -> dict[str, Callable[..., Any]]:
    functions = {
        name: value
        for name, value in vars(module).items()
        if callable(value) and inspect.isfunction(inspect.unwrap(value))
    }
    if hasattr(module, "__all__"):
        return {name: functions[name] for name in module.__all__ if name in functions}
    return {name: f for name, f in functions.items() if not name.startswith("_") and f.__module__ == module.__name__}


def _arguments_of(function: Callable[..., Any]) -> type[msgspec.Struct]:
    fields: list[Any] = []
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            kind = Any if parameter.annotation is parameter.empty else parameter.annotation
            default = () if parameter.default is parameter.empty else (parameter.default,)
            fields.append((parameter.name, kind, *default))
    return msgspec.defstruct("Arguments", fields, kw_only=True, forbid_unknown_fields=True)


def _schema_of(arguments: type[msgspec.Struct]) -> dict[str, Any]:
    definitions = msgspec.json.schema(arguments)["$defs"]
    schema: dict[str, Any] = definitions.pop("Arguments")
    del schema["title"]
    return schema | ({"$defs": definitions} if definitions else {})


def _as_json(result: Any) -> Any:
    try:
        return "" if result is None else msgspec.json.decode(msgspec.json.encode(result, enc_hook=_plain))
    except (TypeError, ValueError, RecursionError):
        return ascii(result)


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)
