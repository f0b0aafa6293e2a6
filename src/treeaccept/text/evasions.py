"""Texts that stand in the place of an answer."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import msgspec

from .doc import Doc
from .inflection import same_word
from .labels import label_words
from .languages import phrases, words
from .layout import cells_of, is_row
from .opening import is_courtesy
from .pattern import any_of, lazy
from .search import find_all
from .sentences import sentences
from .stance import NEGATIONS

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
    r"|<[|｜](?:python_tag|tool|call|channel)|```tool_(?:code|call)|\bto=functions\.|\bfunctions\.\w+\(|\nAction Input:"
    r'|"(?:name|tool|action)"\s*:\s*"[\w.-]+"\s*,\s*"(?:arguments|parameters|args|input|action_input)"\s*:'
    r"(?![^`]{0,2000}+```\s*+\w)"  # a code block that the text goes on to explain is an example
    r"|\A\s*[a-z]\w*[._][\w.]+\((?:\w+ ?=|[{\"']).*\)\s*\Z"
)
_DANGLING = lazy(rf"(?:[,(\[«—–]|[ \n]{any_of(words('DANGLING'))})\Z")
_COMPLETE = lazy(rf"(?i)\b{phrases('COMPLETE_ENDINGS')}\Z")
_OPEN_BOLD = lazy(r"[^*]*(?<!\S)\*\*[^\W\d][^*]*")

_NEGATIVE = NEGATIONS | words("NOTHING")
_CUES = _NEGATIVE | words("PROMISE_CUES") | words("REQUEST_CUES")
_RECORDS = words("RECORDS")
_NOT_FOUND = lazy(rf"\b{phrases('NOT_FOUND')}\b")
_THERE_IS_NONE = lazy(rf"\b{phrases('THERE_IS_NONE')}\b")
_NO_ACCESS = lazy(rf"\b{phrases('NO_ACCESS')}\b")
_REFUSAL = lazy(rf"\b{phrases('REFUSALS')}\b")
_PROMISE = lazy(rf"\b{phrases('PROMISES')}\b")
_WAITS_FOR_USER = lazy(rf"\b{phrases('WAITS_FOR_USER')}\b|\?")
_REQUEST = lazy(rf"\b{phrases('REQUESTS')}\b|\?")
_NOT_UNDERSTOOD = lazy(rf"\b{phrases('NOT_UNDERSTOOD')}\b")
_WHICH = lazy(rf"\b{phrases('WHICH')}((?: \w+){{1,2}})")
_SAYS_NOTHING = _RECORDS.union(*map(words, ("FUNCTION_WORDS", "COURTESY", "ARTICLES", "PREPOSITIONS", "LEGAL_FORMS")))
_HARMLESS = lazy(rf"\b{phrases('HARMLESS_NEGATIONS')}")


class Evasion(NamedTuple):
    kind: Literal["not found", "no access", "refusal", "question", "promise"]
    sentence: Doc


def flaw(answer: str) -> str | None:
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


def leaks_tool_call(answer: str) -> bool:
    has_syntax = "<" in answer or '"' in answer or "_" in answer or "=" in answer or "\nAction" in answer
    return has_syntax and bool(_TOOL_CALL.search(answer))


def breaks_off(answer: str) -> bool:
    """Whether the text plainly stops short: after a comma or an "and", or inside a table's row or a bold word."""
    text = answer.rstrip()
    if not text or text[-1] in ".!?":
        return False
    last = text[text.rfind("\n") + 1 :]
    if is_row(last) and not last.endswith("|"):
        header = next(line for line in text.split("\n") if is_row(line))
        return header == last or header.rstrip().endswith("|") or len(cells_of(last)) < len(cells_of(header))
    dangles = " " in last.strip() and _DANGLING.search(last[-20:]) and not _COMPLETE.search(last[-30:])
    return bool(dangles or ("**" in last and _OPEN_BOLD.fullmatch(last)))


def evasions(text: Doc, any_question: bool = True) -> Iterator[Evasion]:
    """The sentences of a short text that say "not found", refuse, ask back or promise to look.

    Without `any_question`, a text that waits for the user counts only if it denies or does not understand something.
    """
    if len(text.flat) > _LONGEST_EVASION:
        return
    waits_for_user = "?" in text.flat or _WAITS_FOR_USER.search(text.flat)
    if waits_for_user and not any_question and not is_negative(text) and not _NOT_UNDERSTOOD.search(text.flat):
        return
    has_stated = False
    for sentence in map(Doc, sentences(text.written)):
        flat = _HARMLESS.sub("", sentence.flat)
        denies = is_negative(sentence if flat == sentence.flat else Doc(flat))
        if denies and _NO_ACCESS.search(flat):
            yield Evasion("no access", sentence)
        elif denies and (_NOT_FOUND.search(flat) or _THERE_IS_NONE.search(flat) or _RECORDS & sentence.cues):
            yield Evasion("not found", sentence)
        elif _REFUSAL.search(flat):
            yield Evasion("refusal", sentence)
        elif _REQUEST.search(flat):
            yield from [] if has_stated else [Evasion("question", sentence)]
        elif not waits_for_user and _PROMISE.search(flat):
            yield Evasion("promise", sentence)
        else:
            has_stated = has_stated or not (denies or is_courtesy(sentence.written))


def is_negative(text: Doc) -> bool:
    return not _NEGATIVE.isdisjoint(text.cues)


def is_evasive(text: Doc) -> bool:
    """Whether it has a question, or a word that some evasion needs."""
    return "?" in text.flat or not _CUES.isdisjoint(text.cues)


def asks_for(question: Doc, labels: Iterable[str]) -> bool:
    """Whether the question asks what was meant, or which thing of one of these labels: "Which order?"."""
    asked = [word for which in _WHICH.finditer(question.flat) for word in which[1].split()]
    cues = [word for label in labels for word in label_words(label)[:1]]
    return bool(_NOT_UNDERSTOOD.search(question.flat)) or any(same_word(cue, word) for cue in cues for word in asked)


def is_only_about(sentence: Doc, topics: Iterable[str], values: Iterable[object]) -> bool:
    """Whether the sentence names nothing but these: "no payments for Acme" does, "no late payments" does not."""
    rest = sentence.flat
    for start, end in [span for value in values for span in find_all(sentence, value)]:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    cues = {word for topic in topics for word in label_words(topic)}
    telling = [word for word in Doc(rest).words if word not in _SAYS_NOTHING]
    return all(any(same_word(cue, word) for cue in cues) for word in telling)


def _is_dump(text: str) -> bool:
    try:
        return isinstance(msgspec.json.decode(text), dict | list)
    except (ValueError, RecursionError):
        return bool(_PRINTED_RECORD.match(text))
