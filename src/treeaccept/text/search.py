"""Where a text mentions a value: as a row of words and quantities, or in other words."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from .amounts import Amount, exact, numeral_at
from .cached import cached_property
from .doc import Doc, Span
from .folding import CAPITAL, GAP, SMALL, VOWEL_SIGN, WORD, flatten, is_letter, normalise
from .inflection import root, same_word
from .names import ENDS_A_NAME, LEGAL_FORM, legal_form, other_names
from .pattern import LETTERS, lazy
from .periods import Period, period_in, ranges_of_dates, whole_months, year_in
from .quantities import DIGIT, Code, Quantity, leading_quantity, read_quantity, scan
from .quantity_search import CODE_GOES_ON, find_quantity, quantity_end
from .sentences import abbreviation_ends
from .visible import visible_text
from .vocabulary import Vocabulary, vocabulary_of_value

Term = str | Quantity

WORDS = lazy(WORD)
_ISO_DATE = lazy(r"\d{4}-\d\d-\d\d")
_WORD_WITH_DIGITS = lazy(r"(?<![^\W\d_])[^\W\d_]++-?(\d+)")
_GAP = lazy(GAP)
_OPENING_WORD = lazy(rf"(?=\D*+(?:(?:(?<={SMALL})|(?<={SMALL}-))\d++\D*+)*+$){SMALL}++(?![^\W\d_])")
_TERM_GOES_ON = lazy(rf"[\w'+#]|{VOWEL_SIGN}|(?<=\d)[-.:/,]\w")
_BREAK = lazy(r"[.!?…](?=\W)|[,;|。]|\n\s*\S|[\r\n]{3}|\n\n")

_FORM_BEFORE = lazy(rf"\b({LEGAL_FORM})\W{{1,3}}$")
_FORM_AFTER = lazy(rf"[\"»”]?,? ({LEGAL_FORM})\b")
_CAPITAL_FOLLOWS = lazy(rf" {CAPITAL}{SMALL}")
_NUMBER_AND_WORD = lazy(rf"\d\.? {SMALL}")
_LONGEST_NAME = 80


class Phrase:
    """One spelling of a value. It is found where a text has its terms in a row, within one sentence or table cell."""

    def __init__(self, written: str, words: Vocabulary | None = None) -> None:
        self._words = words
        cased = normalise(written)
        self.flat = cased.lower()
        self.is_name = cased[:1].isupper()
        # Most values are words and codes alone. They are not split into terms until a text spells them another way.
        opening = _OPENING_WORD.match(self.flat)
        self.stem = root(opening[0]) if opening else None
        code = opening and _WORD_WITH_DIGITS.search(self.flat)
        is_code = code and not leading_quantity(code[0])[0]  # "m20" is one, and "usd2000" is not
        self._code = code[1] if code and is_code else ""  # a text that lacks these digits lacks the phrase

    @cached_property
    def terms(self) -> list[tuple[str, Term]]:
        """Each term, with the punctuation before it."""
        terms: list[tuple[str, Term]] = []
        end, quantities = 0, scan(self.flat, self._words or vocabulary_of_value(self.flat))
        for start, quantity in [*quantities, (len(self.flat), None)]:
            for word in WORDS.finditer(self.flat, end, start):
                terms.append((self.flat[end : word.start()], word[0]))
                end = word.end()
            if quantity:
                terms.append((self.flat[end:start], quantity))
                end = quantity.end
        return terms

    def find(self, text: Doc, at: int = 0) -> Span | None:
        """The first place. For a phrase that opens with a word, the first at or after `at`."""
        flat, stem = text.flat, self.stem
        if self._code not in flat:
            return None
        if stem is None:
            first = self.terms[0][1] if self.terms else None
            if not isinstance(first, str):
                return next(self.find_all(text), None) if first else self._find_signs(flat, at)
            stem = root(first)
        while (at := flat.find(stem, at)) >= 0:
            opens_word = at == 0 or flat[at - 1] == " " or not _is_inside_word(flat, at)
            if opens_word and (end := self._end(text, at)):
                return at, end
            at += 1
        return None

    def find_all(self, text: Doc) -> Iterator[Span]:
        is_words = self.stem and (" " in self.flat or self.flat.isalpha())  # it need not be split into terms to tell
        first = None if is_words or not self.terms else self.terms[0][1]
        if first is None or isinstance(first, str):
            span = self.find(text)
            while span:
                yield span
                span = self.find(text, span[1])
        else:
            for start, end in find_quantity(text, first):
                if end := self._rest_end(text, end):
                    yield start, end

    def _end(self, text: Doc, at: int) -> int:
        """Where the phrase ends if its first word stands at `at`, else 0."""
        flat, end = text.flat, at + len(self.flat)
        if self.stem and flat.startswith(self.flat, at) and not _TERM_GOES_ON.match(flat, end):
            return end  # equal letters are equal terms
        end = _term_end(self.terms[0][1], text, at, at, self.is_name)
        return end and self._rest_end(text, end)

    def _rest_end(self, text: Doc, end: int) -> int:
        for gap, term in self.terms[1:]:
            at = _next_term_start(text.flat, end, gap)
            end = at and _term_end(term, text, at, end, self.is_name)
            if not end:
                return 0
        return 0 if isinstance(self.terms[-1][1], Code) and CODE_GOES_ON.match(text.flat, end) else end

    def _find_signs(self, flat: str, at: int) -> Span | None:
        signs = self.flat.strip()
        start = flat.find(signs, at) if signs else -1
        return (start, start + len(signs)) if start >= 0 else None


phrase_of = lru_cache(maxsize=32768)(Phrase)


def _is_inside_word(flat: str, at: int) -> bool:
    return is_letter(flat[at]) and (is_letter(flat[at - 1]) or flat[at - 1].isdecimal())


def _next_term_start(text: str, end: int, gap: str) -> int:
    """Where the next term starts, or 0 if punctuation that the phrase does not have comes first."""
    skipped = _GAP.match(text, end)
    at = skipped.end() if skipped else end
    for mark in _BREAK.finditer(text, end, at):
        excused = abbreviation_ends(text, mark.start()) if mark[0] == "." else False
        if not (excused or mark[0][0] in gap or (mark[0] == "," and ENDS_A_NAME.match(text, at))):
            return 0
    return at


def _term_end(term: Term, text: Doc, at: int, previous_end: int, is_name: bool) -> int:
    """Where the term ends if it stands at `at`, else 0."""
    if isinstance(term, str):
        word = WORDS.match(text.flat, at)
        return word.end() if word and (term == word[0] or same_word(term, word[0], is_name, text.vocabulary)) else 0
    if digit := DIGIT.search(text.flat, at, at + 16):
        start, found = read_quantity(text.flat, digit.start(), text.vocabulary, previous_end)
        if start <= at and (end := quantity_end(term, found, text, digit.start())):
            return end
        if start <= at and isinstance(term, Amount) and isinstance(found, Code) and found.digits == term.digits:
            return 0 if CODE_GOES_ON.match(text.flat, found.end) else found.end  # "Cable 7" in "Cable-7"
    numeral = numeral_at(text.flat, at, text.vocabulary) if isinstance(term, Amount) else None
    return quantity_end(term, numeral, text, at) if numeral else 0


def mentions(text: str | Doc, value: object) -> bool:
    """Whether the text names the value: whole words in any inflection, numbers, dates and times in any spelling.

    A string is read as Markdown. An object is named by its name or id, and a list by all its items. Nothing mentions
    an empty value.
    """
    if isinstance(text, str):
        text = shown(text)
    if isinstance(value, str):
        found = _has_same_date(text, value) or phrase_of(value).find(text) or next(_in_other_words(text, value), None)
        return bool(found)
    if parts := parts_of(value):
        return all(mentions(text, part) for part in parts)
    return any(mentions(text, name) for name in names_of(value))


def find_all(text: Doc, value: object) -> Iterator[Span]:
    """Each place that mentions a value which has no parts; its own spelling comes first."""
    for name in names_of(value):
        in_full = 0
        for span in phrase_of(name).find_all(text):
            in_full += 1
            yield span
        yield from _in_other_words(text, name, in_full)


@lru_cache(maxsize=16)
def shown(markdown: str) -> Doc:
    """What a user sees of an answer, ready to be searched. The checks of a turn share it."""
    return Doc(visible_text(markdown))


def names_of(value: object) -> list[str]:
    """The texts that name the value: one for a text or a number, and the name and the id of an object."""
    if isinstance(value, str | int):
        return [str(value)]
    if isinstance(value, float):
        return [format(exact(value), "f")]
    if isinstance(value, dict):
        return names_of(value.get("name")) + names_of(value.get("id"))
    return []


def parts_of(value: object) -> list[object]:
    """The items of a list, or the values of an object that has no name and no id."""
    if isinstance(value, dict) and "name" not in value and "id" not in value:
        return [item for item in value.values() if item is not None]
    return list(value) if isinstance(value, list | tuple) else []


def _has_same_date(text: Doc, value: str) -> bool:
    """Whether an ISO date stands there as it is. Unlike a number, it cannot be part of another quantity."""
    at = text.flat.find(f" {value}") if _ISO_DATE.fullmatch(value) else -1
    return at >= 0 and not _TERM_GOES_ON.match(text.flat, at + 1 + len(value))


def _in_other_words(text: Doc, value: str, in_full: int = 0) -> Iterator[Span]:
    """`in_full` is how often the text has the value's own spelling."""
    if len(value) > _LONGEST_NAME:
        return
    if period := period_in(value) or (len(value) == 4 and year_in(value)):
        spelled: Iterable[tuple[int, int, Period]] = text.periods
        if period.first != period.last:
            flat, words = text.flat, text.vocabulary
            spelled = chain(spelled, ranges_of_dates(flat, text.quantities(), words), whole_months(flat, words))
        yield from ((start, end) for start, end, found in spelled if period.agrees_with(found))
        return
    if _NUMBER_AND_WORD.search(value) and not text.vocabulary.is_english:  # the value may be in the text's language
        yield from phrase_of(value, text.vocabulary).find_all(text)
    names = other_names(value)
    if not names or all(text.flat.count(stem) <= in_full for stem in _roots_of(value)):
        return  # no word of the name stands anywhere else
    for name in names:
        for span in phrase_of(name).find_all(text):
            if _is_that_name(text, span, value):
                yield span


@lru_cache(maxsize=4096)
def _roots_of(name: str) -> list[str]:
    return [root(word) for word in LETTERS.findall(flatten(name))]


def _is_that_name(text: Doc, span: Span, full_name: str) -> bool:
    """A short name keeps its capital, unlike "the best" for "Best Ltd", and has no other word or legal form."""
    start, end = span
    if text.cased[start].islower() and not text.cased.islower():
        return False
    own = legal_form(full_name)
    if own and not _FORM_AFTER.match(text.flat, end) and _CAPITAL_FOLLOWS.match(text.cased, end):
        return False
    beside = _FORM_BEFORE.search(text.flat, max(0, start - 16), start) or _FORM_AFTER.match(text.flat, end)
    return not (own and beside) or beside[1][:3] == own[:3]
