"""What a run of digits is, in its context: a date or a time, an amount, or part of a code."""

from collections.abc import Iterator
from typing import NamedTuple

from .amounts import UNITS, Amount, read_amount
from .dates import MONTHS, Moment, read_moment
from .folding import LETTER
from .languages import meanings, words
from .pattern import any_of, lazy


class Code(NamedTuple):
    """Digits that mean only themselves: those of "Cable-7", "007", "1.2.3" or a phone number."""

    digits: str
    end: int


Quantity = Moment | Amount | Code

DIGIT = lazy("[0-9]")  # a normalised text has no others
_CODE = lazy(r"\d++(?:[-.:/]\d++)*+")
_CHAIN = lazy(r"\d++(?:[-/]\d++){2}")  # two parts are a range or a ratio
_AFTER_VERSION = "|".join(f"(?<={word} )" for word in sorted(words("VERSION")))
_IN_CODE = lazy(rf"(?<={LETTER})|(?<={LETTER}[-_])|(?<=\d_)|(?<=[\s$]\.)|{_AFTER_VERSION}")
_LIST_NUMBER = lazy(r"\d{1,3}(?=[.)] +\S)")
_THE = any_of(words("THE"))
_WEEKDAY = lazy(rf"{any_of(meanings('WEEKDAYS'))}\.?,? (?:{_THE} )?|{_THE} ")


def _backwards(name: str) -> str:
    return any_of(word[::-1] for word in words(name))


# Matched against the reversed text, as a pattern cannot look behind by a varying width.
_MONTH_BEHIND = lazy(rf"(?: {_backwards('THE')})?(?: ?\.?|-)([a-zа-я]{{3,9}})\b")
_SIGNS_BEHIND = lazy(
    rf"(-)?(?: ?([$€£¥₹₽₸]|{_backwards('CURRENCY_CODES')}\b))?(?:([-–]| {_backwards('MINUS')})(?![\w%)-]))?"
)


def read_quantity(text: str, at: int, floor: int = 0) -> tuple[int, Quantity]:
    """The quantity whose first digit is at `at`, and where it starts: a month or a sign after `floor` is part of it."""
    behind = text[max(floor, at - 16) : at][::-1]
    named = _MONTH_BEHIND.match(behind)
    if named and (month := MONTHS.get(named[1][::-1])) and (moment := read_moment(text, at, month)):
        return at - named.end(), moment
    signs = _SIGNS_BEHIND.match(behind)
    assert signs
    minus, currency, minus_first = signs.groups("")
    if currency or not _IN_CODE.match(text, at):
        if not currency and (moment := read_moment(text, at)):
            return at, moment
        start = at - signs.end()
        negative = bool(minus_first or (minus and currency) or (minus and not _ends_a_term(text, start)))
        if negative and start == floor > 0 and text[start] in "-–":  # the dash of a range
            negative = False
        if not _CHAIN.match(text, at) and (amount := read_amount(text, at, negative, UNITS.get(currency[::-1], ""))):
            return start, amount
    return at, read_code(text, at)


def read_code(text: str, at: int) -> Code:
    match = _CODE.match(text, at)
    assert match
    return Code(match[0], match.end())


def scan(text: str) -> Iterator[tuple[int, Quantity]]:
    """Every quantity of a flattened text and its start, but for the numbers of a numbered list."""
    end, has_lines = 0, "\n" in text
    while digit := DIGIT.search(text, end):
        at = digit.start()
        if has_lines and (listed := _LIST_NUMBER.match(text, at)) and _opens_line(text, at):
            end = listed.end()
            continue
        start, quantity = read_quantity(text, at, end)
        yield start, quantity
        end = quantity.end
        if start < at and isinstance(quantity, Moment) and (last := _last_day(text, quantity)):
            yield end + 1, last
            end = last.end


def whole_quantity(folded: str) -> Quantity | None:
    """The quantity that is the whole of this folded text."""
    quantity, rest = leading_quantity(folded)
    return None if rest.strip(".") else quantity


def leading_quantity(folded: str) -> tuple[Quantity | None, str]:
    """The quantity that this folded text starts with, and what follows it."""
    digit = DIGIT.search(folded, 0, 32)
    if not digit:
        return None, folded
    start, quantity = read_quantity(folded, digit.start())
    if start and not (_WEEKDAY.fullmatch(folded, 0, start) if type(quantity) is Moment else folded[:start] == "+"):
        return None, folded
    return quantity, folded[quantity.end :]


def _last_day(text: str, first: Moment) -> Moment | None:
    """In "March 29-31" the last day takes its month from the first."""
    day = first.days and first.days[0]
    return read_moment(text, first.end + 1, day[1]) if day and text.startswith(("-", "–"), first.end) else None


def _ends_a_term(text: str, at: int) -> bool:
    return at > 0 and (text[at - 1].isalnum() or text[at - 1] in "%)-")


def _opens_line(text: str, at: int) -> bool:
    return text[max(0, at - 12) : at].rstrip(" \t")[-1:] in ("", "\n")
