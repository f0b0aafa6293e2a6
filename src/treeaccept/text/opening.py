"""The lead of an answer: what a reader takes in before the details."""

from itertools import takewhile

from .folding import flatten
from .languages import phrases, words
from .layout import ITEM, cells_of, is_row, labelled_pairs, without_marker
from .pattern import lazy
from .sentences import sentence_end
from .visible import HEADING, TABLE_RULE, visible_text

_REACH = 4000  # characters of an answer that are looked at
_LONGEST_CARD = 8  # lines
_LONGEST_TITLE = 8  # words

_COLONS = (":", "：")
_FLOURISH_ENDS = ("!", "…", "...")  # no list holds every "Love that one!" and "Digging in…"
_OPENERS = words("COURTESY_OPENERS")
_COURTESY = _OPENERS | words("COURTESY")
_NO = words("NO")
_YES_OR_NO = words("YES") | _NO
_ADDRESS = lazy(rf"((?i:\b{phrases('GREETINGS')}),?|,)(?: [A-ZА-Я][a-zа-яё]+\.?){{1,3}}(?= ?(?:[!,.]|$))")
_ANNOUNCEMENT = lazy(rf"\W*+(?:[^,!]{{1,60}}[,!] )?{phrases('ANNOUNCEMENTS')}\b")
_COURTESY_AND_REMARK = lazy(r"([^,—]+)[,—](?:[^A-ZА-ЯЁ\d]|\bI\b){1,36}")
_WORD = lazy(r"[\w'’]+")
_DASHED_LABEL = lazy(r"\W{0,4}(\w+(?: \w+){0,2}) [—–] .{1,60}$(?<![.!?])")
_BEFORE_SENTENCE = lazy(r"[\s\ufeff\u200b]*+(?:[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]++\s*+)*+")


def lead(answer: str) -> str:
    """The lead of an answer that may have Markdown in it."""
    return visible_lead(visible_text(answer))


def visible_lead(visible: str) -> str:
    """The first sentence, short card or one-row table, with the headings and the one announcement before it.

    Courtesy is passed over. A short exclamation runs on, and so does a line that ends in a colon, unless a list of
    several things follows.
    """
    text = visible[:_REACH]
    parts: list[str] = []
    at, announced = 0, False
    has_lines = "\n" in text
    while (start := _sentence_start(text, at)) < len(text):
        opens_line = has_lines and (at == 0 or "\n" in text[at:start])
        at = start
        if opens_line:
            lines = text[at:].split("\n")
            if block := _table(lines) or _card(lines):
                return "\n".join([*parts, *block])
            if _is_heading(lines):
                parts.append(without_marker(lines[0]))
                at += len(lines[0])
                continue
            if item := ITEM.match(text, at):
                if parts and parts[-1].endswith(_COLONS) and _has_second_item(lines):
                    break
                at = item.end()
        start, at = at, sentence_end(text, at)
        sentence = text[start:at].rstrip()
        if at == len(text) or sentence.endswith(_COLONS):
            parts.append(sentence.removeprefix(HEADING))
        elif (is_polite := _opens_politely(sentence)) and (said := _courtesy(sentence)):
            parts += [sentence] if said[0] in _YES_OR_NO else []  # "Yes." may be the answer
        else:
            parts.append(sentence)
            if sentence.endswith(_FLOURISH_ENDS) and len(sentence.split()) <= _LONGEST_TITLE:
                continue
            if announced or not (is_polite or "," in sentence) or not _announces(sentence):
                break
            announced = True
    return "\n".join(parts)


def is_courtesy(sentence: str) -> bool:
    return _opens_politely(sentence) and bool(_courtesy(sentence))


def _announces(sentence: str) -> bool:
    """In set words, or by a courtesy that goes on with no name and no number: "Right, the figures are in."."""
    remark = _COURTESY_AND_REMARK.fullmatch(sentence)
    return bool(
        (remark and remark[1].lower() not in _NO and is_courtesy(remark[1])) or _ANNOUNCEMENT.match(flatten(sentence))
    )


def _opens_politely(sentence: str) -> bool:
    first = _WORD.search(sentence)
    return first is not None and flatten(first[0]) in _OPENERS


def _sentence_start(text: str, at: int) -> int:
    skipped = None if text[at : at + 1].isalnum() else _BEFORE_SENTENCE.match(text, at)
    return skipped.end() if skipped else at


def _courtesy(sentence: str) -> list[str]:
    """The words of a sentence that is nothing but courtesy, such as "Yes, of course." or "Hi Anna!"; else none."""
    said = _WORD.findall(flatten(_ADDRESS.sub(r"\1", sentence)))
    return said if _COURTESY.issuperset(said) else []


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
