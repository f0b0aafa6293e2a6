"""ShareGPT's `from` and `value`, with tool calls as LLaMA-Factory and Hermes write them."""

import re
from typing import Any

from treeaccept.logs.calls import Returned, calls_in, returned_by
from treeaccept.logs.messages.chat import chat_message
from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import Record, first_of, printed

_ROLES = {
    **dict.fromkeys(("gpt", "chatgpt", "bard", "bing"), "assistant"),
    **dict.fromkeys(("observation", "tool_response", "function_response", "function-response"), "tool"),
}
_CALLERS = ("function_call", "function-call", "tool_call")


def is_message(value: dict[str, Any]) -> bool:
    return "from" in value and "value" in value


def messages_of(record: Record) -> list[Message]:
    speaker, said = str(record.value["from"]).lower(), record.value["value"]
    role = _ROLES.get(speaker, speaker)
    if speaker in _CALLERS or (role == "assistant" and _tagged("tool_call", said)):
        raws = _tagged("tool_call", said) or [printed(said)]
        if any(isinstance(raw, str) for raw in raws):
            raise record.fault("a tool call is not JSON; mend it")
        calls = [call for raw in raws for call in calls_in(raw, record)]
        outside = re.split("</?tool_call>", said)[::2] if _tagged("tool_call", said) else []
        return [Message(record, "assistant", "".join(outside), calls, is_aside=True)]
    if role == "tool" and (results := _tagged("tool_response", said)):
        return [Message(record, "tool", returned=[_returned(result) for result in results])]
    return [chat_message(record, record.value | {"content": said}, role)]


def _tagged(tag: str, text: Any) -> list[Any]:
    insides = re.split(f"</?{tag}>", text)[1::2] if isinstance(text, str) else []
    return [printed(inside.strip()) for inside in insides]


def _returned(result: Any) -> Returned:
    is_wrapped = first_of(result, "name") and "content" in result
    return returned_by(result, result["content"]) if is_wrapped else returned_by({}, result)
