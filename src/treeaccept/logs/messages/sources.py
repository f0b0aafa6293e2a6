"""What a message gives the assistant besides its text: documents and citations, and what no log can show."""

from typing import Any

from treeaccept.logs.messages.message import Message
from treeaccept.logs.records import first_of
from treeaccept.logs.turn import ATTACHMENT, SEARCH

_MEDIA = ("image", "audio", "video", "file", "document", "binary", "blob", "uri", "inline_data", "inlineData")
_MEDIA_KEYS = ("image", "video", "document", "inline_data", "inlineData", "file_data", "fileData")  # with no type
_BESIDE_TEXT = ("citations", "annotations")


def add_sources(message: Message, parts: Any) -> None:
    for part in parts if isinstance(parts, list) else ():
        if not isinstance(part, dict):
            continue
        kind = str(first_of(part, "type", "kind"))
        if kind == "text" and not first_of(part, *_BESIDE_TEXT):
            continue
        if texts := _readable(part, kind):
            message.sources = [*message.sources, *texts]
        if why := _why_hidden(part, kind, bool(texts), message.role):
            message.hidden = [*message.hidden, why]
        if kind.endswith("tool_result"):
            add_sources(message, part.get("content"))


def _readable(part: dict[str, Any], kind: str) -> list[Any]:
    source = part.get("source") or first_of(part.get("document"), "source")
    response = first_of(part, "functionResponse", "function_response")
    found = [first_of(citation, "cited_text") for citation in _cited(part)]
    if kind == "search_result":
        found += [part.get("title"), part.get("content")]
    elif kind == "text-plain" or part.get("source_type") == "text":
        found.append(part.get("text"))
    elif first_of(response, "name") == "adk_request_input":
        found.append(response.get("response"))
    elif first_of(source, "type") == "text":
        found += [source.get("data"), part.get("title"), part.get("context")]
    else:
        found.append(first_of(source, "content", "text"))
    return list(filter(None, found))


def _cited(part: dict[str, Any]) -> list[Any]:
    cited = first_of(part, *_BESIDE_TEXT)
    return cited if isinstance(cited, list) else []


def _why_hidden(part: dict[str, Any], kind: str, is_read: bool, role: str) -> str | None:
    is_cited_blind = any(first_of(one, "type") in ("url_citation", "file_citation") for one in _cited(part))
    if is_cited_blind or kind == "source-url" or (kind == "web_search_result" and part.get("encrypted_content")):
        return SEARCH
    is_media = any(word in kind for word in _MEDIA) or (kind == "None" and first_of(part, *_MEDIA_KEYS))
    is_told = is_read or part.get("transcript")
    return ATTACHMENT if is_media and not is_told and role != "assistant" else None
