"""Numbers that are spelled in words. All text here is lower case."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from .amounts import CURRENCY, Amount, amount_ending, cents_at, currency_named, measure_at
from .pattern import lazy
from .vocabulary import Vocabulary

_TEXT2NUM_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_NUMBER_WORD = r"(?:<numerals>|<multipliers>|<scales>)\b"
_RUN = rf"\b(?:<minus> )?{_NUMBER_WORD}(?:(?:(?<=dred|sand|lion) <and> |[ -]){_NUMBER_WORD}){{0,20}}"
_NOT_A_NUMBER = r"\b<not_a_number>\Z"
_CURRENCY_AFTER = rf"(?: <of>)? ({CURRENCY})"
_AFTER_DIGIT = lazy(r"(?<=\d )|(?<=\d)")
_WORD = lazy(r"[^\W\d_]{2,80}")
_NEXT_WORD = lazy(r"[ -]([^\W\d_]{1,80})")
_MOST_WORDS = 20


def find_numerals(text: str, words: Vocabulary) -> Iterator[tuple[int, Amount]]:
    """Every number in words, and its start."""
    end = 0
    for opening in (words.pattern(_RUN) if words.is_english else _WORD).finditer(text):
        if opening.start() >= end and (amount := numeral_at(text, opening.start(), words)):
            end = amount.end
            yield opening.start(), amount


def numeral_at(text: str, at: int, words: Vocabulary) -> Amount | None:
    """The number that is spelled from `at` on: "forty-two", "two hundred and five dollars", "treinta y uno"."""
    value, end = _read_by_lists(text, at, words) if words.is_english else _read_by_text2num(text, at, words)
    if value is None or (_AFTER_DIGIT.match(text, at) and words.pattern(r"<scales>\b").match(text, at)):
        return None  # the "million" of "5 million" is none
    spelled, name = text[at:end], words.pattern(_CURRENCY_AFTER).match(text, end)
    other_sense = words.pattern(_NOT_A_NUMBER).search(text, max(0, at - 12), end)
    if other_sense and other_sense.start() <= at and not (name or measure_at(text, end, words)):
        return None
    if name and (cents := cents_at(text, name.end(), words)):
        value, end = value + (cents.value or 0), cents.end
    elif name:
        end = name.end()
    return amount_ending(text, end, (value, value), spelled, currency_named(name[1], words) if name else "", words)


def _read_by_lists(text: str, at: int, words: Vocabulary) -> tuple[Decimal | None, int]:
    """The value and its end. There is none for words that make no one number, such as "five six"."""
    run = words.pattern(_RUN).match(text, at)
    if not run:
        return None, at
    spelled = run[0].replace("-", " ").split()
    total, group, room = Decimal(0), Decimal(0), 1000
    for word in spelled:
        if power := words.meaning("scales", word):
            total, group, room = total + (group or Decimal(1)).scaleb(int(power)), Decimal(0), 1000
        elif multiplier := words.meaning("multipliers", word):
            group, room = (group or Decimal(1)) * int(multiplier), 100
        elif numeral := words.meaning("numerals", word):
            number = Decimal(numeral)
            if number >= room:
                return None, at
            group, room = group + number, 100 if number >= 100 else 10 if number >= 20 else 0
    return -(total + group) if words.has("minus", spelled[0]) else total + group, run.end()


def _read_by_text2num(text: str, at: int, words: Vocabulary) -> tuple[Decimal | None, int]:
    """The value and the end of the longest run of words that is one number."""
    code, first = words.latin.code, _WORD.match(text, at)
    if code not in _TEXT2NUM_LANGUAGES or not first or (value := _text2num(first[0], code)) is None:
        return None, at
    end = reach = first.end()
    for _ in range(_MOST_WORDS):
        word = _NEXT_WORD.match(text, reach)
        if not word:
            break
        reach = word.end()
        if not words.has("and", word[1]):
            if (longer := _text2num(text[at:reach], code)) is None:
                break
            value, end = longer, reach
    return value, end


@lru_cache(maxsize=16384)
def _text2num(spelled: str, code: str) -> Decimal | None:
    from text_to_num import text2num

    try:
        return Decimal(text2num(spelled, code))
    except ValueError:
        return None
