"""Finding again, however they are spelled, the names, birth dates and numbers that a conversation has shown."""

from collections.abc import Iterator

from treeaccept.text.folding import flatten
from treeaccept.text.pattern import lazy

from .tags import Span, tag

_WORD = lazy(r"(?:\\[nrt])?([^\W\d_]{2,})")
_NOT_OF_A_NAME = frozenset("mr mrs ms dr jr sr the and of de da del la le van von der unknown none null user".split())
_ALSO_A_WORD = frozenset("will may mark bill grant price long young day white black brown green an do he so".split())
_BESIDE_A_DAY = lazy(r"(?<=\d )May|May \d")

_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|er|\.)?", r"[^\W\d_]{3,10}\.?"
_DATE = lazy(
    rf"(?i)(?<![^\W_])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)"
    rf"|(?:{_DAY}[ -]?(?:of |de )?{_MONTH}|{_MONTH} (?:the )?{_DAY}),?[ -]?(?:of |de )?\d{{4}})(?!\d)"
)
_NUMBER = lazy(r"\d+")
_RECENT = 2010  # other dates of a conversation may share so late a year with a child's birth

_CODE = lazy(r"[^\W_]++(?:[-_][^\W_]++)*+")
_GROUPED_CODE = lazy(r"(?<!\w)[A-Z\d]{1,6}+(?:[ \xa0-][A-Z\d]{1,8}+(?!\w))++")
_SHORTEST_CODE, _LONGEST_CODE = 6, 42


class People:
    def __init__(self) -> None:
        self._names: set[str] = set()  # each word alone, since talk has "Mia", "Ms Li" and mia_li_3668
        self._births: dict[frozenset[int], str] = {}  # the numbers of a date, and its tag
        self._codes: dict[str, tuple[str, str]] = {}  # letters and digits alone, with the kind and the tag
        self._lengths: set[int] = set()
        self._near: dict[str, str] = {}  # a shortened code, and its kind
        self._unindexed: list[str] = []  # shortened only when a text may hold a near miss

    def __bool__(self) -> bool:
        return bool(self._names or self._births or self._codes)

    def add_name(self, name: str) -> None:
        self._names |= {flatten(word) for word in _WORD.findall(name)} - _NOT_OF_A_NAME

    def add_birth(self, text: str) -> None:
        if date := _DATE.search(text):
            self._births.setdefault(_numbers(date[0]), tag("birth", text))

    def add_code(self, code: str, kind: str) -> None:
        bare = _bare(code)
        if _SHORTEST_CODE <= len(bare) <= _LONGEST_CODE and not bare.isalpha() and bare not in self._codes:
            self._codes[bare] = kind, tag(kind, code)
            self._unindexed.append(bare)
            self._lengths.add(len(bare))

    def find(self, text: str) -> Iterator[Span]:
        if self._names:
            yield from self._find_names(text)
        if self._births:
            yield from self._find_births(text)
        if self._codes:
            yield from self._find_codes(text)

    def _find_names(self, text: str) -> Iterator[Span]:
        for word in _WORD.finditer(text):
            if flatten(word[1]) in self._names:
                start, end = word.span(1)
                is_in_an_id = "_" in text[max(0, start - 1) : end + 1]
                if is_in_an_id or not (word[1] in _ALSO_A_WORD or _BESIDE_A_DAY.match(text, start)):
                    yield Span(start, end, "name")

    def _find_births(self, text: str) -> Iterator[Span]:
        """Another day of a birth's year is a near miss."""
        for date in _DATE.finditer(text):
            said = _numbers(date[0])
            for born, hidden in self._births.items():
                year = max(born)
                if said <= born or born <= said or said == born - {year} | {year % 100}:
                    yield Span(*date.span(), "birth", hidden)
                elif year in said and 1900 <= year < _RECENT:
                    yield Span(*date.span(), "birth")

    def _find_codes(self, text: str) -> Iterator[Span]:
        """A number that is a slip or two away from a hidden one would give it away."""
        for code in (*_CODE.finditer(text), *_GROUPED_CODE.finditer(text)):
            if len(code[0]) < _SHORTEST_CODE or code[0].isalpha() or _DATE.fullmatch(code[0]):
                continue
            bare = _bare(code[0])
            if bare in self._codes:
                yield Span(*code.span(), *self._codes[bare])
            elif not self._lengths.isdisjoint(range(len(bare) - 2, len(bare) + 3)):
                while self._unindexed:
                    known = self._unindexed.pop()
                    self._near |= dict.fromkeys(_shortened(known), self._codes[known][0])
                kinds = {self._near[rest] for rest in _shortened(bare) if rest in self._near}
                if kinds:
                    yield Span(*code.span(), min(kinds))


def _shortened(code: str) -> set[str]:
    """The code, and what is left of it without a character or, if it is long, two. Near misses share one of these."""
    rests = {code}
    for _ in range(2 if len(code) >= 8 else 1):
        rests |= {rest[:at] + rest[at + 1 :] for rest in rests for at in range(len(rest))}
    return rests


def _numbers(date: str) -> frozenset[int]:
    return frozenset(map(int, _NUMBER.findall(date)))


def _bare(code: str) -> str:
    return "".join(filter(str.isalnum, code)).lower()
