"""The lead of an answer: what a reader takes in before the details."""

from itertools import takewhile

from treeaccept.reading.readings import Reading
from treeaccept.text import Doc
from treeaccept.text.pattern import lazy
from treeaccept.text.sentences import sentence_end
from treeaccept.text.visible import HEADING, ITEM, TABLE_RULE, cells_of, is_row, labelled_pairs, without_marker

_REACH = 4000  # characters of an answer that are looked at
_LONGEST_CARD = 8  # lines
_LONGEST_TITLE = 8  # words
_LONGEST_COURTESY = 10
_LONGEST_UNKNOWN_COURTESY = 3

_COLONS = (":", "：")
_FLOURISH_ENDS = ("!", "！", "…", "...")  # no list holds every "Love that one!" and "Digging in…"
_DASHED_LABEL = lazy(r"\W{0,4}(\w+(?: \w+){0,2}) [—–] .{1,60}$(?<![.!?])")
_BEFORE_SENTENCE = lazy(r"[\s\ufeff\u200b]*+(?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]++\s*+)*+")


def lead_of(answer: Doc) -> Reading[Doc]:
    """The first sentence, short card or one-row table, with the headings and the courtesy before it.

    It is unsure where its last sentence may be a courtesy that no list has, so that the lead would run on.
    """
    text = answer.written[:_REACH]
    parts: list[str] = []
    at, is_sure = 0, True
    while (start := _sentence_start(text, at)) < len(text):
        opens_line = "\n" in text and (at == 0 or "\n" in text[at:start])
        at = start
        if opens_line:
            lines = text[at:].split("\n")
            if block := _table(lines) or _card(lines):
                parts += block
                break
            if _is_heading(lines):
                parts.append(without_marker(lines[0]))
                at += len(lines[0])
                continue
            if item := ITEM.match(text, at):
                if parts and parts[-1].endswith(_COLONS) and _has_second_item(lines):
                    break
                at = item.end()
        start, at = at, sentence_end(text, at, answer.vocabulary)
        parts.append(text[start:at].rstrip().removeprefix(HEADING))
        if at < len(text) and not _runs_on(sentence := Doc(parts[-1], answer.language)):
            is_short = len(sentence.words) <= _LONGEST_UNKNOWN_COURTESY
            is_sure = _has_name_or_figure(sentence) or (not is_short and "courtesy" in answer.language.lists("answers"))
            break
    lead = "\n".join(parts)
    return Reading(answer if lead == answer.written else Doc(lead, answer.language), is_sure)


def _runs_on(sentence: Doc) -> bool:
    """Whether the sentence only leads up to the answer."""
    length, pattern = len(sentence.words), sentence.language.lists("answers").pattern
    if sentence.written.endswith(_COLONS) or (sentence.written.endswith(_FLOURISH_ENDS) and length <= _LONGEST_TITLE):
        return True
    if pattern(r"\W*+(?:<courtesy>\W++)*<announcements>\b").match(sentence.flat):
        return True
    is_polite = pattern(r"\W*+(?:<courtesy>|<yes>)\b").match(sentence.flat) and length <= _LONGEST_COURTESY
    is_greeting = pattern(r"\W*+<courtesy>,? [^\W\d]+\W*+").fullmatch(sentence.flat)  # "Hi Anna,"
    return bool(is_greeting or (is_polite and not _has_name_or_figure(sentence)))


def _has_name_or_figure(sentence: Doc) -> bool:
    later_words = sentence.cased.split()[1:]
    return any(map(str.isdigit, sentence.flat)) or any(len(word) > 3 and word[0].isupper() for word in later_words)


def _sentence_start(text: str, at: int) -> int:
    skipped = _BEFORE_SENTENCE.match(text, at)
    return skipped.end() if skipped else at


def _is_heading(lines: list[str]) -> bool:
    """A Markdown heading, or a short first line with no full stop that stands apart."""
    line = lines[0].rstrip()
    if line.startswith(HEADING):
        return True
    stands_apart = len(lines) > 1 and (not lines[1].strip() or bool(ITEM.match(lines[1]) or _label_of(lines[1])))
    is_title = len(line.split()) <= _LONGEST_TITLE and sentence_end(line + " X", 0) > len(line)
    return stands_apart and is_title and not line.endswith((*_COLONS, ",")) and not ITEM.match(line)


def _table(lines: list[str]) -> list[str]:
    """A table of one row, or of a few labels and values, is read whole; of any other, only the header."""
    rows = [line for line in takewhile(is_row, lines) if line != TABLE_RULE]
    is_card = bool(rows) and len(cells_of(rows[0])) == 2 and len(rows) <= _LONGEST_CARD
    return rows if len(rows) <= 2 or is_card else rows[:1]


def _card(lines: list[str]) -> list[str]:
    """The opening `Label: value` lines, up to a label that repeats."""
    card: dict[str, str] = {}
    for line in filter(str.strip, lines):
        label = _label_of(line)
        if label is None or label in card or len(card) == _LONGEST_CARD:
            break
        card[label] = without_marker(line)
    return list(card.values()) if len(card) > 1 else []


def _label_of(line: str) -> str | None:
    """Outside a list, a dash may stand for the colon."""
    pairs, dashed = labelled_pairs(line), _DASHED_LABEL.match(line)
    return pairs[0][0] if pairs else dashed[1] if dashed and not ITEM.match(line) else None


def _has_second_item(lines: list[str]) -> bool:
    following = next((line for line in lines[1:] if line.strip() and not line.startswith((" ", "\t"))), "")
    return bool(ITEM.match(following))
