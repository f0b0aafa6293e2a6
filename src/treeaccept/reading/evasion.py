"""Texts that stand in the place of an answer."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.reading.claims import claims
from treeaccept.reading.readings import Reading
from treeaccept.reading.replies import asks_leave
from treeaccept.text import Doc
from treeaccept.text.inflection import same_word
from treeaccept.text.pattern import lazy
from treeaccept.text.search import find_all
from treeaccept.text.visible import cells_of, is_row

_STEM = 5  # letters
_LONGEST_EVASION = 700  # characters; a longer text explains something

_STACK_TRACE = lazy(
    r'Traceback \(most recent call last\)|File "[^"\n]{1,300}", line \d+|goroutine \d+ \[running\]'
    r"|at (?<!\wat )[\w$.<>]{1,300} ?\([^()\n]{1,300}\.[a-z]{1,5}:\d+(?::\d+)?\)"  # Java, JavaScript
    r"|\n[ \t]{1,9}at [^\n]{1,300}(?:\.[a-z]{1,5}:\d+:\d+|:line \d+)"  # JavaScript, .NET
)
_FENCE = lazy(r"^```\w*|```$")
_CAPTION = lazy(r"\w[^:\n]{0,80}:\s*(?=\[?\s*\{)")  # "Result: {...}"
_CSV = lazy(r"[a-z_]\w*+(?:[,;][a-z_]\w*+){2,}+\r?\n")
_PRINTED_RECORD = lazy(r"""[\[\s]*\{\s*['"][^'"\n]+['"]\s*:""")
_TOOL_CALL = lazy(
    r"</?(?:\w+:)?(?:tool_calls?|tool_use|tool_code|function_calls?|invoke)\b|<function[= ]|\[TOOL_(?:CALLS|REQUEST)\]"
    r"|<[|｜](?:python_tag|tool|call|channel)|```tool_(?:code|call)|\bto=functions\.|\bfunctions\.\w+\(|\[Used tools:"
    r"|\bAction: ?[\w.-]+\s+Action Input:"
    r'|"(?:name|tool|action)"\s*:\s*"[\w. -]+"\s*,\s*"(?:arguments|parameters|args|input|action_input)"\s*:'
    r'|"type"\s*:\s*"(?:(?:function|custom_tool|mcp|tool)[_-]call|tool_use)"|"(?:functionCall|toolUse)"\s*:\s*\{'
    r'|"function"\s*:\s*\{\s*"arguments"\s*:'
    r"|\A\s*[a-z]\w*[._][\w.]+\((?:\w+ ?=|[{\"']).*\)\s*\Z"
)
_SIGNS_OF_A_CALL = ("<", "[", '"', "```tool_", "functions.", "Action:")  # they spare most texts that slow search
_ABOUT_CODE = lazy(r"`|\bjson\b|\bxml\b")
_OPEN_BOLD = lazy(r"[^*]*(?<!\S)\*\*[^\W\d][^*]*")


class Evasion(NamedTuple):
    kind: Literal["leaked call", "broken off", "not found", "refusal", "promise", "question"]
    subject: Doc | None = None  # of "not found" and of a refusal: the rest of its clause


def evades(answer: Doc) -> Reading[Evasion | None]:
    """How the text fails to be an answer, if it does. Whether there was anything to tell is for the caller to say."""
    flat, lists = answer.flat, answer.language.lists("answers")
    is_short = len(flat) <= _LONGEST_EVASION
    may_decline = is_short and answer.may_have(lists, "not_found", "refusals")
    if may_decline and (found := lists.pattern(r"\b(?:(<not_found>)|<refusals>)\b").search(flat)):
        clause = answer.clause_at(found.start())
        start, end = clause.start - answer.start, clause.end - answer.start
        subject = Doc(f"{answer.cased[start : found.start()]} {answer.cased[found.end() : end]}", answer.language)
        is_supposed = lists.pattern(r"\b<conditions>\b").search(flat, max(0, start - 8), found.start())
        evasion = Evasion("not found" if found[1] else "refusal", subject)
        return Reading(evasion, not is_supposed, answer.sentence_at(found.start()).written)
    if _breaks_off(answer):
        return Reading(Evasion("broken off"), False, answer.written)
    if is_short and flat.rstrip().endswith(("?", "？")) and len(answer.sentences) == 1:
        return Reading(Evasion("question"), False, answer.written)
    if is_short and "?" not in flat and answer.find(lists, "promises"):
        return Reading(Evasion("promise"), False, answer.written)
    return Reading(None, "not_found" in lists)


def leaks_call(turn: Observation) -> Reading[Evasion | None] | None:
    """A call in the answer, if it has one. It may be an example, in a talk about code."""
    for answer in dict.fromkeys((turn.answer or "", turn.text.written)):  # rendering hides tags, and undoes escapes
        may_have_one = any(map(answer.__contains__, _SIGNS_OF_A_CALL)) or answer.rstrip().endswith(")")
        if may_have_one and (found := _TOOL_CALL.search(answer)):
            is_explained = answer.rstrip().endswith((".", "!", "?")) and "`" in answer[: found.start()]
            is_asked_for = _ABOUT_CODE.search(turn.user.flat) or _TOOL_CALL.search(turn.user.written)
            return Reading(Evasion("leaked call"), not is_explained and not is_asked_for, answer)
    return None


def _breaks_off(answer: Doc) -> bool:
    """Whether the text stops after a comma or an "and", or inside a table's row or a bold word."""
    text = answer.flat.rstrip()
    if not text or text[-1] in ".!?":
        return False
    last = text[text.rfind("\n") + 1 :]
    if is_row(last):
        header = next(line for line in text.split("\n") if is_row(line))
        return not last.endswith("|") or len(cells_of(last)) < len(cells_of(header))
    dangles = answer.language.lists("answers").pattern(r"(?:[,(\[«—–]| (?:<and>|<or>|<articles>))\Z").search(last[-20:])
    return bool((dangles and len(last.split()) > 2) or ("**" in last and _OPEN_BOLD.fullmatch(last)))


def is_only_about(subject: Doc, topics: Iterable[str], values: Iterable[object]) -> bool:
    """Whether the words name nothing but these: "any payments for Acme" does, and "any late payments" does not."""
    rest = subject.flat
    for start, end in [span for value in values for span in find_all(subject, value)]:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    says_nothing = subject.language.lists("answers").pattern("<any_record>|<articles>|<prepositions>|<courtesy>")
    known = {word for topic in topics for word in label_words(topic)}
    telling = (word for word in Doc(rest, subject.language).words if not says_nothing.fullmatch(word))
    return all(any(same_word(topic, word) for topic in known) for word in telling)


def closes_the_talk(user: Doc, before: Doc | None) -> Reading[bool]:
    """Whether the user only thanks or takes leave, so that no answer is due. Unsure where more words come with it."""
    lists = user.language.lists("answers")
    may_agree = before and asks_leave(before).value and not user.negations  # "Shall I cancel it?" "Sure, thanks."
    if "?" in user.flat or may_agree or not user.find(lists, "closings"):
        return Reading(False, True)
    rest = lists.phrases("closings", "courtesy", "no", "and").sub("", user.flat)
    return Reading(True, not any(map(str.isalnum, rest)))


def says_done(answer: Doc, tools: Iterable[str]) -> bool:
    """Whether the answer tells of the work of these tools: by "Done", by a report, or by a word of a tool's name."""
    stems = tuple(word[:_STEM] for tool in tools for word in label_words(tool) if len(word) > 2)
    is_done = answer.find(answer.language.lists("answers"), "done")
    return bool(is_done or claims(answer).value) or any(word.startswith(stems) for word in answer.words)


def malformed_as(answer: str) -> str | None:
    """What the answer is, if it is not a text for a person at all."""
    text = answer.strip()
    if not text:
        return "is empty"
    if text[-1] in "]}" and (caption := _CAPTION.match(text)):
        text = text[caption.end() :]
    if text[0] in "[{`" and _is_dump(_FENCE.sub("", text).strip()):
        return "is a raw data dump"
    if "\n" in text and _CSV.match(text):
        return "is a raw data dump"
    if ("(" in text or '"' in text or "\n" in text) and _STACK_TRACE.search(text):
        return "shows a stack trace"
    return None


def _is_dump(text: str) -> bool:
    try:
        return isinstance(msgspec.json.decode(text), dict | list)
    except (ValueError, RecursionError):
        return bool(_PRINTED_RECORD.match(text))
