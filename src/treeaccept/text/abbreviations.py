"""Words whose full stop does not end a sentence."""

from .pattern import lazy

_KNOWN = (
    "mr mrs ms dr prof sr jr st mt ft ave blvd rd hwy apt ste inc ltd co corp bros dept univ vs etc approx est "
    "incl excl qty pcs ref tel ext fig vol pp cf inv acct jan feb mar apr jun jul aug sep sept oct nov dec "
    "гг ул пр просп пер пл наб ш кв корп стр оф обл пос им тел руб коп шт ед тыс млн млрд долл др см ср напр "
    "рис табл ст док дог накл арт сч исх вх тов гр проф доц акад зам ген нач уп ок прим "
    "янв фев февр мар апр июн июл авг сен сент окт ноя нояб дек"
)
_ABBREVIATIONS = frozenset(_KNOWN.split())
_LAST_WORD = lazy(r"[^\W\d_]+(?![\w'’-])")  # matched against the reversed text
_NUMBER = lazy(r"\s*[#№]?\d")


def abbreviation_ends(text: str, stop: int) -> bool:
    """Whether the full stop at this place belongs to an abbreviation or an initial."""
    match = _LAST_WORD.match(text[stop - 7 if stop > 7 else 0 : stop][::-1])
    if not match:
        return False
    word = match[0][::-1].lower()
    return len(word) == 1 or word in _ABBREVIATIONS or (word in ("no", "nos") and bool(_NUMBER.match(text, stop + 1)))
