"""Finding the id in a call's arguments that no source gave."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

from treeaccept.text.dates import Moment
from treeaccept.text.folding import flatten
from treeaccept.text.json_values import labelled_values
from treeaccept.text.languages import phrases
from treeaccept.text.numerals import NUMERALS
from treeaccept.text.pattern import lazy
from treeaccept.text.periods import whole_period
from treeaccept.text.quantities import whole_quantity

from .claims import ENDING
from .ids import has_twin, may_be_a_word, number_in
from .sources import Sources
from .values import words_of_key

Meaning = Literal["id", "own", ""]  # of a key: it names an id; or a value that the caller makes up; or it does not say

_ID_KEY = lazy(phrases("ID_KEYS"))
_OWN_KEY = lazy(phrases("MADE_UP_KEYS"))
_ONE_TOKEN = lazy(r"#?\w[\w-]{0,80}")
_SPACED_ID = lazy(r"[#+]?[\w ()./:-]{1,80}")
_EMAIL = lazy(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_UNMISTAKABLE = lazy(
    r"#\w*\d{3}\w*|[^\W\d][\w-]*?\d{3}[\w-]*|(?=.*[A-Z].*[A-Z])(?=.*\d)[A-Z\d]{6,}|[\da-f-]{32,36}"
    r"|[a-z]{2,8}_(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[A-Za-z\d]{4,}"  # pm_1Nx8Ka
)
_SETTING = lazy(  # "4k", "128gb", "last_365_days", "report-2024", "sha256", "#ff0000", "PT30M"
    r"[\d.]+[ -]?[a-z]{1,4}|\d+x\d+|[a-z_-]+[_-]\d+[_-][a-z_-]{3,}|[a-z_-]*(?<!\d)(?:19|20)\d\d(?:[_-][\w-]*)?"
    r"|(?:sha|aes|rsa|hs|rs|iso|utf|cp|windows|h|top)[_-]?[\d-]+|#(?=.*[a-f].*[a-f]|(.)\1+$)[\da-f]{6}|pt?(?:\d+[ymwdhs])+"
)
_WORD = lazy(r"[^\W\d_]+")


def invented_id(arguments: Any, sources: Sources, questions: Sequence[str]) -> tuple[str, str] | None:
    """The key and the value of the first id that is neither in the sources nor in what the user has said."""
    for key, value in _possible_ids(arguments):
        code = flatten(value).strip().lstrip("#")
        if (
            not sources.has_word(code)
            and _is_id(key, value, code, sources)
            and not _was_given(code, sources, questions)
        ):
            return key, value
    return None


def _possible_ids(arguments: Any) -> Iterator[tuple[str, str]]:
    for key, value in labelled_values(arguments):
        if type(value) is int and _meaning_of(key) == "id":
            yield key, str(value)
        elif isinstance(value, str) and len(value) <= 80 and not (value.isalpha() and not value.isupper()):
            yield key, value


@lru_cache(maxsize=4096)
def _meaning_of(key: str) -> Meaning:
    words = " ".join(words_of_key(key))
    return "own" if _OWN_KEY.fullmatch(words) else "id" if _ID_KEY.fullmatch(words) else ""


def _is_id(key: str, value: str, code: str, sources: Sources) -> bool:
    meaning = _meaning_of(key)
    if meaning == "own" or code in ("0", "-1"):
        return False
    if _EMAIL.fullmatch(value):
        return True
    if not any(map(str.isdigit, code)):  # a booking code, or a word such as `PRIMARY`
        is_a_code = value.isalpha() and len(value) > 4
        return is_a_code and ((meaning == "id" and len(value) == 6) or has_twin(code, sources))
    if meaning == "id":
        return bool(_SPACED_ID.fullmatch(value)) and value.count(" ") <= 4
    if not _ONE_TOKEN.fullmatch(value) or _SETTING.fullmatch(value.lower()):
        return False
    if isinstance(whole_quantity(code), Moment) or whole_period(code):
        return False
    if code.isdigit() and value[0] != "#":  # an id if it is a slip of one, and else an amount or a timestamp
        return len(code) > 6 and sum(a != b for a, b in zip(code, sources.nearest_id(code) or "", strict=False)) == 1
    return bool(_UNMISTAKABLE.fullmatch(value)) or (may_be_a_word(code) and len(code) > 2 and has_twin(code, sources))


def _was_given(code: str, sources: Sources, questions: Sequence[str]) -> bool:
    """In another spacing, or by the user as a bare number or in words."""
    if sources.spells(code):
        return True
    number = number_in(code).lstrip("0")
    spaced = r"[ ,-]{0,2}".join(number or re.sub(r"[\W_]", "", code))
    pattern = re.compile(rf"(?<![\w.-])0*{spaced}(?!\w|[.,]\d)")
    for question in questions[-50:]:
        said = _WORD.sub(lambda word: str(NUMERALS.get(word[0], word[0])), flatten(question))
        if any(not ENDING.search(said, max(0, found.start() - 32), found.start()) for found in pattern.finditer(said)):
            return True
    return False
