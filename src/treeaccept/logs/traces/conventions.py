"""Where each instrumentation keeps the messages that went to a model, and those that came back."""

from typing import Any

from treeaccept.logs.records import embedded, first_of
from treeaccept.logs.schemas import Schemas, schemas_in

Attributes = dict[str, Any]
Event = tuple[str, Attributes]  # of a span, or a log record that names the span
Exchange = tuple[Any, Any]  # what went in, and what came out
_TOOL_LISTS = ("gen_ai.tool.definitions", "mlflow.chat.tools", "ai.prompt.tools", "model_request_parameters")


def messages_in(attributes: Attributes, events: list[Event]) -> Exchange | None:
    conventions = (_gen_ai, _message_events, _openinference, _openllmetry, _adk, _vercel)
    return next(filter(None, (convention(attributes, events) for convention in conventions)), None)


def tools_in(attributes: Attributes) -> Schemas:
    """Those that a model was offered, where the span lists them apart from its input."""
    listed = first_of(attributes, *_TOOL_LISTS) or _nested(attributes, "llm.request.functions.")
    return schemas_in(
        listed or [first_of(item.get("tool"), "json_schema") for item in _nested(attributes, "llm.tools.")]
    )


def _gen_ai(attributes: Attributes, events: list[Event]) -> Exchange | None:
    if "gen_ai.input.messages" not in attributes:
        return None
    asked, replied = attributes["gen_ai.input.messages"], embedded(attributes.get("gen_ai.output.messages"))
    if isinstance(replied, list) and attributes.get("gen_ai.operation.name") != "invoke_agent":
        replied = replied[:1]  # the others are alternatives
    if "gcp.vertex.agent.invocation_id" in attributes:
        asked, replied = _without_thoughts(embedded(asked)), _without_thoughts(replied)
    return {"system": embedded(attributes.get("gen_ai.system_instructions")), "messages": asked}, replied


def _without_thoughts(messages: Any) -> Any:
    """ADK writes a thought as a text like any other. Gemini's thoughts come first, before its answer or its calls."""
    for message in messages if isinstance(messages, list) else ():
        kinds = [part.get("type") for part in message["parts"]]
        if message["role"] == "assistant" and kinds[:2] in (["text", "text"], ["text", "tool_call"]):
            del message["parts"][0]
    return messages


def _message_events(attributes: Attributes, events: list[Event]) -> Exchange | None:
    """The earlier conventions: an event for each message, and one for each choice."""
    asked = [_event_message(name.split(".")[1], details) for name, details in events if name.endswith(".message")]
    if not any(first_of(message, "content", "parts") for message in asked):
        return None
    choices = [details for name, details in events if name == "gen_ai.choice"]
    if not choices:
        return asked, None
    said = choices[0].get("message")
    message = _event_message("assistant", said if isinstance(said, dict) else {"content": said, **choices[0]})
    return asked, [message | {"finish_reason": choices[0].get("finish_reason")}]


def _event_message(role: str, details: Attributes) -> Attributes:
    content = details.get("content")
    if (parts := first_of(content, "parts")) is not None:  # Gemini's content, whole
        return {"role": role, "parts": parts}
    parts = embedded(content)
    are_parts = isinstance(parts, list) and all(isinstance(part, dict) for part in parts)
    is_result = role == "tool" and not (are_parts and parts and "toolResult" in parts[0])
    return {"role": role} | details | {"content": parts if are_parts and not is_result else content}


def _openinference(attributes: Attributes, events: list[Event]) -> Exchange | None:
    asked, replied = (_nested(attributes, f"llm.{side}_messages.") for side in ("input", "output"))
    return (list(map(_inference_message, asked)), list(map(_inference_message, replied))) if asked else None


def _inference_message(item: Attributes) -> Attributes:
    message: Attributes = item["message"]
    calls = [call["tool_call"] for call in message.get("tool_calls", ())]
    if name := message.get("function_call_name"):
        calls.append({"name": name, "arguments": message.get("function_call_arguments_json")})
    parts = [part["message_content"] for part in message.get("contents", ()) if "message_content" in part]
    texts = [part for part in parts if part.get("type", "text") == "text"]
    return {"role": "assistant"} | message | {"content": texts or message.get("content"), "tool_calls": calls}


def _openllmetry(attributes: Attributes, events: list[Event]) -> Exchange | None:
    """Before it took up the GenAI conventions."""
    asked = [{"role": "user"} | message for message in _nested(attributes, "gen_ai.prompt.")]
    replied = [{"role": "assistant"} | message for message in _nested(attributes, "gen_ai.completion.")]
    return (asked, replied[:1]) if asked else None


def _adk(attributes: Attributes, events: list[Event]) -> Exchange | None:
    asked, replied = (attributes.get(f"gcp.vertex.agent.llm_{side}") for side in ("request", "response"))
    return (asked, replied) if asked and asked != "{}" else None


def _vercel(attributes: Attributes, events: list[Event]) -> Exchange | None:
    asked = first_of(attributes, "ai.prompt.messages", "ai.prompt")
    text = first_of(attributes, "ai.response.text", "ai.response.object")
    calls = embedded(attributes.get("ai.response.toolCalls"))
    return (asked, {"role": "assistant", "content": text, "tool_calls": calls}) if asked else None


def _nested(attributes: Attributes, prefix: str) -> list[Any]:
    """The list that was flattened into `prefix.0.role`, `prefix.0.tool_calls.0.id` and so on."""
    tree: Attributes = {}
    for key, value in attributes.items():
        if key.startswith(prefix) and key[len(prefix) : len(prefix) + 1].isdigit():
            *steps, last = key.removeprefix(prefix).split(".")
            holder = tree
            for step in steps:
                holder = holder.setdefault(step, {})
            holder[last] = value
    return _with_lists(tree) or []


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if all(key.isdigit() for key in value):
        return [_with_lists(value[key]) for key in sorted(value, key=int)]
    return {key: _with_lists(inner) for key, inner in value.items()}
