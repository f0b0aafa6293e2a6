"""Numbers below a hundred that are spelled in English or Russian words. All text here is lower case."""

from collections.abc import Iterator

from .amounts import SCALES
from .pattern import any_of, lazy


def _cases(stems: str) -> list[str]:
    return [f"{stem}ь {stem}и {stem}ью" for stem in stems.split()]


_ENGLISH = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_RUSSIAN = [
    "ноль нуль ноля нуля",
    "один одна одно одну одного одной одному одним одном",
    "два две двух двум двумя двое",
    "три трех трем тремя трое",
    "четыре четырех четырем четырьмя четверо",
    *_cases("пят шест"),
    "семь семи",
    "восемь восьми восемью",
    *_cases("девят десят одиннадцат двенадцат тринадцат четырнадцат пятнадцат шестнадцат семнадцат"),
    *_cases("восемнадцат девятнадцат двадцат тридцат"),
    "сорок сорока",
    "пятьдесят пятидесяти",
    "шестьдесят шестидесяти",
    "семьдесят семидесяти",
    "восемьдесят восьмидесяти",
    "девяносто девяноста",
]
_FORMS = {
    number: [english, *russian.split()]
    for number, english, russian in zip([*range(20), *range(20, 100, 10)], _ENGLISH.split(), _RUSSIAN, strict=True)
}
NUMERALS = {form: number for number, forms in _FORMS.items() for form in forms}

_LARGE = any_of([*SCALES, "hundred", "dozen", "сто", "двести", "триста", "четыреста", "[а-я]{4,6}сот"])
_RUN = lazy(rf"(?:(?:minus|минус) )?(?:{any_of(NUMERALS)}|{_LARGE})\b(?:(?:[ -]|(?<=hundred) and )(?=\w))?")
_PRONOUN_AFTER = ("the ", "this ", "that ", "which ", "no ", "another ", "first ", "last ", "other ", "any ")


def numeral_at(text: str, at: int) -> tuple[int | None, int]:
    """The number spelled from `at` on, or None if there is none or it is a larger one; and where it ends."""
    words, end = [], at
    while match := _RUN.match(text, end):
        words.append(match[0].removesuffix(" and ").rstrip(" -"))
        end = match.end()
    end = at + len(text[at:end].rstrip(" -"))
    if words == ["one"] and text.endswith(_PRONOUN_AFTER, 0, at):
        return None, end
    match [NUMERALS.get(word) for word in words]:
        case [number]:
            return number, end
        case [int(tens), int(ones)] if tens >= 20 and 0 < ones < 10:
            return tens + ones, end
    return None, end


_START = lazy(rf"\b(?:minus|минус|{any_of(NUMERALS)}|{_LARGE})\b")


def numeral_ends(text: str, number: int) -> Iterator[int]:
    """Where each spelling of this number ends."""
    forms = _FORMS[number if number < 20 else number - number % 10]
    for form in forms[:1] if text.isascii() else forms:
        if form in text:
            break
    else:
        return
    end = 0
    while start := _START.search(text, end):
        found, end = numeral_at(text, start.start())
        end = max(end, start.end())
        if found == number:
            yield end
