"""What frameworks write in the place of a result or an answer, and the providers' reasons for stopping.

A trace or a project's own log does not say which framework made it, so each of these holds in every format.
"""

from typing import Any, Literal

from treeaccept.logs.turn import Status
from treeaccept.text.pattern import lazy

OUTPUT_TAKEN = "Final result processed."  # what pydantic-ai returns to the call that gave a structured answer
RETRY_PROMPT = "Fix the errors and try again."  # how it ends its feedback to the model

# How a result starts, where the tool gave none.
_RESULTS: dict[Status, tuple[str, ...]] = {
    "rejected": (
        "Tool execution was not approved.",  # OpenAI's Agents SDK
        "User rejected the tool call for ",  # LangChain
        "This tool call is rejected.",  # ADK
        "Tool call execution denied.",  # Vercel's AI SDK
        "Tool execution denied.",
        "The tool call was denied.",  # pydantic-ai
    ),
    "pending": (
        "This tool call requires confirmation, please approve or reject.",  # ADK
        "Tool call deferred - ",  # pydantic-ai
    ),
    "failed": (
        "An error occurred while running the tool.",  # OpenAI's Agents SDK
        "Tool call limit exceeded. ",  # LangChain
        "Tool not executed - ",  # pydantic-ai
        "The tool call was interrupted before a result was produced.",
        "Tool execution was interrupted by an error.",
    ),
}
_STOPPED_RUNS = (
    r"Model call limits exceeded: ",  # LangChain
    r"(?:'[^']+' tool|Tool) call limit reached: ",
    r"Model call failed after \d+ attempts? with ",
    r"Agent stopped due to (?:iteration limit or time limit|max iterations)\.",
    r"Sorry, need more steps to process this request\.",  # LangGraph
    r"Recursion limit of \d+ reached without hitting a stop condition",
    r"Max turns \(\d+\) exceeded",  # OpenAI's Agents SDK
    r"Max number of llm calls limit of ",  # ADK
    r"The next request would exceed the request_limit of ",  # pydantic-ai
)
_STOPPED_RUN = lazy("|".join(_STOPPED_RUNS))
_PAUSE = lazy(r"\b(?:(?:Graph|Node)Interrupt|ApprovalRequired|CallDeferred)\b|\bInterrupt\(value=")

Ending = Literal["normal", "interrupted", "abnormal"]
_REASONS: dict[Ending, tuple[str, ...]] = {
    "normal": (
        "stop tool_calls function_call completed",  # OpenAI
        "end_turn stop_sequence tool_use compaction",  # Anthropic, Bedrock
        "finish_reason_unspecified unspecified continuation",  # Gemini
        "tool_call unknown",  # OpenTelemetry, pydantic-ai, Vercel's AI SDK
        "complete eos eos_token end done finished success none null",  # Cohere, and servers of open models
    ),
    "interrupted": ("steered interrupt interrupted cancelled canceled abort aborted user_cancel",),  # by the user
    "abnormal": (
        "length content_filter incomplete max_output_tokens max_messages reasoning_deadline_exceeded failed",  # OpenAI
        "max_tokens refusal model_context_window_exceeded schema_enforcement_failed server_timeout",  # Anthropic
        "guardrail_intervened content_filtered malformed_model_output malformed_tool_use",  # Bedrock
        "safety recitation language blocklist prohibited_content spii model_armor escalation jailbreak",  # Gemini
        "malformed_function_call malformed_response unexpected_tool_call too_many_tool_calls pup_limited_disabled",
        "image_safety image_prohibited_content image_other image_recitation no_image missing_thought_signature",
        "error error_toxic error_limit timeout model_length token_limit",  # OpenTelemetry, Cohere, Mistral
    ),
}
_ENDINGS = {reason: ending for ending, lines in _REASONS.items() for line in lines for reason in line.split()}


def status_of(result: Any) -> Status | None:
    """What became of a call, if its result is a framework's own text: bare, or as the only value of an object."""
    if isinstance(result, dict) and result.get("type") == "execution-denied":
        return "rejected"
    if isinstance(result, dict) and len(result) == 1 + ("type" in result):
        result = next(value for key, value in result.items() if key != "type")
    if not isinstance(result, str):
        return None
    return next((status for status, openings in _RESULTS.items() if result.startswith(openings)), None)


def is_stopped_run(answer: str) -> bool:
    return bool(_STOPPED_RUN.match(answer))


def is_pause(error: Any) -> bool:
    """Whether an exception only stops a run until a person has answered."""
    return isinstance(error, str) and bool(_PAUSE.search(error))


def ending_of(reason: str | None) -> Ending | None:
    """`None` for a reason that is in no list, or that may mean anything, as Vercel's `other` may."""
    word = (reason or "").rpartition(".")[2]  # of `FinishReason.STOP`
    if not word or word.isdigit():
        return "normal"
    return "abnormal" if word == "OTHER" else _ENDINGS.get(word.lower().replace("-", "_"))
