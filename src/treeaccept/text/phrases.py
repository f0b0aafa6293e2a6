"""A value as a row of words and quantities, and the search for that row in a flattened text."""

from collections.abc import Iterator
from functools import lru_cache

from .abbreviations import abbreviation_ends
from .amounts import Amount
from .folding import GAP, LETTER, WORD
from .inflection import root, same_word
from .moments import Clock, Moment, days_agree, valid_day
from .numerals import numeral_at, numeral_ends
from .pattern import lazy
from .quantities import DIGIT, Code, Quantity, read_code, read_quantity, scan

Term = str | Quantity

WORDS = lazy(WORD)
_GAP = lazy(GAP)
_INSIDE_WORD = lazy(rf"(?<={LETTER}|\d){LETTER}")
_INSIDE_CODE = lazy(rf"(?<={LETTER})(?<!\bv)|(?<={LETTER}[-_])")
_CODE_GOES_ON = lazy(rf"{LETTER}|[-_]{LETTER}{{1,2}}(?!{LETTER})|[_,]\d")
_BREAK = lazy(r"[.!?…](?=\W)|[,;|。]|\n\s*\S|[\r\n]{3}|\n\n")
_AFTER_COMMA = lazy(r"(?:inc|ltd|llc|jr|sr)\b")
_VERSION_LIKE = lazy(r"\d\d?\.\d*[1-9]0+")
_DAY_AND_MONTH = lazy(r"(?<![\d/])(?:(\d\d)\.(\d\d)|(?!\d/\d\b)(\d\d?)/(\d\d?))(?![\d/])")
_WORD_FOLLOWS = lazy(rf" ?{LETTER}")
_NAMED_TIMES = {0.0: lazy(r"\b(?:midnight|полночь)\b"), 43200.0: lazy(r"\b(?:noon|midday|полдень)\b")}


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the flattened text has the phrase's terms in a row, within one sentence or table cell."""
    terms, needles = _parse(phrase)
    if not terms:
        return bool(phrase.strip()) and phrase.strip() in text
    squeezed = _squeeze(text)
    for needle in needles:
        if needle not in squeezed:
            return False
    for end in _ends_of(terms[0][1], text):
        for gap, term in terms[1:]:
            if not (end := _continue(text, end, gap, term)):
                break
        else:
            if not (isinstance(terms[-1][1], Code) and _CODE_GOES_ON.match(text, end)):
                return True
    return False


@lru_cache(maxsize=4096)
def _parse(phrase: str) -> tuple[list[tuple[str, Term]], list[str]]:
    """The terms, each with the punctuation before it; and pieces that any text with them must have."""
    terms: list[tuple[str, Term]] = []
    needles, end = [], 0
    for start, quantity in [*scan(phrase), (len(phrase), None)]:
        for word in WORDS.finditer(phrase, end, start):
            terms.append((phrase[end : word.start()], word[0]))
            needles.append(root(word[0]))
            end = word.end()
        if quantity:
            terms.append((phrase[end:start], quantity))
            end = quantity.end
            needles.append("" if _small_number(quantity) is not None else _sure_digits(quantity))
    return terms, needles


def _squeeze(text: str) -> str:
    return text.replace(" ", "").replace(",", "").replace(".", "")


def _sure_digits(quantity: Quantity) -> str:
    """Digits that every spelling of the quantity in figures has, once it is squeezed."""
    if not isinstance(quantity, Moment):
        return _squeeze(quantity.digits).strip("0")
    if quantity.days:
        day = quantity.days[0] or quantity.days[1]
        return str(day[2] or "") if day else ""
    return str(int(quantity.clock.seconds // 60 % 60) or "") if quantity.clock else ""


def _ends_of(term: Term, text: str) -> Iterator[int]:
    """Where each occurrence of the term ends."""
    if isinstance(term, str):
        needle, at = root(term), -1
        while (at := text.find(needle, at + 1)) >= 0:
            if not _INSIDE_WORD.match(text, at) and (end := _word_end(term, text, at)):
                yield end
        return
    for start, found in scan(text) if _sure_digits(term)[:1] in text else ():
        if isinstance(term, Code) and _INSIDE_CODE.match(text, start):
            continue
        if end := _quantity_end(term, found, text, start):
            yield end
    if (number := _small_number(term)) is not None:
        yield from numeral_ends(text, number)
    elif isinstance(term, Moment) and not term.days and term.clock and (name := _NAMED_TIMES.get(term.clock.seconds)):
        yield from (match.end() for match in name.finditer(text))


def _continue(text: str, end: int, gap: str, term: Term) -> int:
    """Where the term ends if it comes next, else 0. Only punctuation that the phrase has may part the two."""
    skipped = _GAP.match(text, end)
    at = skipped.end() if skipped else end
    for mark in _BREAK.finditer(text, end, at):
        excused = abbreviation_ends(text, mark.start()) if mark[0] == "." else False
        if not (excused or mark[0][0] in gap or (mark[0] == "," and _AFTER_COMMA.match(text, at))):
            return 0
    if isinstance(term, str):
        return _word_end(term, text, at)
    if digit := DIGIT.search(text, at, at + 16):
        start, found = read_quantity(text, digit.start(), end)
        if start <= at and (found_end := _quantity_end(term, found, text, digit.start())):
            return found_end
        if start <= at and isinstance(term, Amount) and isinstance(found, Code) and found.digits == term.digits:
            return 0 if _CODE_GOES_ON.match(text, found.end) else found.end  # "Cable 7" in "Cable-7"
    number, end = numeral_at(text, at)
    return end if number is not None and number == _small_number(term) else 0


def _word_end(word: str, text: str, at: int) -> int:
    found = WORDS.match(text, at)
    return found.end() if found and same_word(word, found[0]) else 0


def _quantity_end(wanted: Quantity, found: Quantity, text: str, at: int) -> int:
    if isinstance(wanted, Code):
        if isinstance(found, Moment) or not text[at].isdecimal():
            return 0
        code = read_code(text, at)
        return code.end if code.digits == wanted.digits else 0
    if isinstance(wanted, Amount):
        return found.end if _is_amount(wanted, found, text) else 0
    if isinstance(found, Moment):
        return found.end if _is_moment(wanted, found) else 0
    return _short_date_end(wanted, text, at) if wanted.days and not getattr(found, "unit", "") else 0


def _is_amount(wanted: Amount, found: Quantity, text: str) -> bool:
    if isinstance(found, Moment):  # the year of "March 2020"
        return any(day and not day[2] and str(day[0]) == wanted.digits for day in found.days or ())
    if isinstance(found, Code):
        return False
    comma_may_be_decimal = "," in found.digits and not text.isascii()
    if wanted.value != found.value and not (comma_may_be_decimal and wanted.value == found.readings[1]):
        return False
    if wanted.unit and wanted.unit != found.unit:
        return not found.unit and wanted.unit != "%" and not _WORD_FOLLOWS.match(text, found.end)
    return bool(found.unit) or len(found.digits) >= len(wanted.digits) or not _VERSION_LIKE.fullmatch(wanted.digits)


def _is_moment(wanted: Moment, found: Moment) -> bool:
    same_time = bool(wanted.clock and found.clock and _is_time(wanted.clock, found.clock))
    if not wanted.days:
        return same_time
    if (month := wanted.days[0]) and not month[2]:
        return any(day and day[:2] == month[:2] for day in found.days or ())
    return days_agree(wanted, found) and (same_time or not wanted.clock or not found.clock)


def _is_time(wanted: Clock, found: Clock) -> bool:
    minutes_later = found.seconds // 60 - wanted.seconds // 60
    return minutes_later == 0 or (wanted.either_half and minutes_later == 12 * 60)


def _short_date_end(wanted: Moment, text: str, at: int) -> int:
    """Spellings like "31.03" and "3/31" are numbers, until a date is looked for."""
    match = _DAY_AND_MONTH.match(text, at)
    if not match or read_code(text, at).end != match.end():
        return 0
    first, second = (int(part) for part in match.groups() if part)
    days = valid_day(0, second, first), None if match[1] else valid_day(0, first, second)
    return match.end() if days_agree(wanted, Moment(days, None, 0)) else 0


def _small_number(term: Quantity) -> int | None:
    if isinstance(term, Amount) and not term.unit and term.value is not None and 0 <= term.value < 100:
        return int(term.value) if term.value % 1 == 0 else None
    return None
