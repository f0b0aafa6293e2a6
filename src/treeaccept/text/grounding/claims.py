"""Which ids, amounts, quantities, dates and times an answer states."""

import re
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from treeaccept.text.amounts import Amount, measure_at
from treeaccept.text.dates import Moment
from treeaccept.text.doc import Doc
from treeaccept.text.languages import phrases, words
from treeaccept.text.numerals import NUMBER_WORDS, NUMERALS, numerals
from treeaccept.text.pattern import any_of, lazy
from treeaccept.text.quantities import Code, scan

FEW = 12  # a whole number up to this is a count or a label rather than an amount

Value = TypeVar("Value")


class Claim(Struct, Generic[Value], frozen=True, gc=False):
    start: int
    end: int
    value: Value

    def follows(self, words_before: re.Pattern[str], flat: str) -> bool:
        return bool(words_before.search(flat, max(0, self.start - 48), self.start))


class Claims(NamedTuple):
    ids: list[Claim[str]]  # values that are right only letter for letter: order numbers, codes, e-mail addresses
    moments: list[Claim[Moment]]
    amounts: list[Claim[Amount]]


# A pattern that starts with a class of characters is sought far faster than one that starts by looking behind.
_MAY_STATE = lazy(r"[0-9@A-Z](?:(?<![A-Z])|[A-Z]{4})")
_LONE_NUMBER = r"(?<=[\s$].)(?<!# .)[0-9,.:]*+(?=\n|\Z| [^0-9(])"  # no letter, sign or further digits go with it
_FIRST_DIGIT = r"(?<=[0-9])(?<![0-9].)(?<![0-9][,.:].)"
_SIGN_OF_ID = lazy(rf"[0-9A-Z](?:{_FIRST_DIGIT}(?!{_LONE_NUMBER})[0-9,.:]*+|(?<=[A-Z])[A-Z]{{4,}}+)")
_IDS = (
    r"(?:\+\d|(?<![.,:/-])(?:(?:[178] ?)?\(\d{2,4}\)|0[1-9](?=\d* )))(?:[ ()-]{0,2}\d){7,13}(?![\w:]|[.,]\d)",  # phones
    r"(?<![.,-])(?:[A-Z]{2}\d\d|(?!19|20)\d{4})(?: \d{4}){3,}(?: \d{1,3}\b)?",  # cards and bank accounts
    r"(?<!#)# ?(?=\d{3}|\d+/\d|[^\W\d]++-?\d)\w++(?:[-/]\w*\d\w*)*+",  # #1042, #W17
    r"(?<!\d-)(?:[^\W\d]++-?)++\d\w*+(?:[-/]\w*\d\w*|-[A-Z]+\b)*+",  # INV-20, gift_card_77, ZFA04Y
    r"(?<![-.,:])\d++(?:(?!(?:[xх×hч]|ft)\d)[^\W\d]++\d|[A-Z]{4}|[ACDEF]\b)\w*+(?:-\w*\d\w*)*+",  # 4WQ150, seat 14C
    r"[A-Z]{5,8}+(?![\w-])",  # SDZQKO
)
_ID_IN_WORD = lazy(rf"[^\d ]{{0,40}}?(?<!\w)({'|'.join(_IDS)})")
_EMAIL = lazy(r"(?<![\w.+-])\w[\w.+-]*+@[\w-]++(?:\.[\w-]++)++")
_NO_ID = lazy(  # "USD100", "x2", "Q1-2020", "UTC-5", "mid-2020"
    rf"(?i:(?:{any_of(words('CURRENCY_CODES'))}|[xх])\d+|(?:q[1-4]|h[12]|fy)(?:-?\d\d|-?\d{{4}})?|(?:utc|gmt)-\d+)"
    r"|[^\W\d_][a-zа-я]+-(?:19|20)\d\d"
    r"|\+\d{1,3}(?: \d{3}){1,2}|\+\d{8,9}"  # amounts with a sign
)
_NOT_STATED = lazy(r"\b24/7\b|\[\^?\d{1,2}\]")  # an idiom, a footnote
_COUNTED_THING = lazy(rf"[ -](?!(?:{phrases('QUARTERS')}|{phrases('HALF_YEARS')})\b)[^\W\d_]")
_LABEL = lazy(rf"(?:\b{any_of(words('NUMBERED_THINGS'))} |# ?|\()$")
_INSIDE_A_NUMBER = lazy(rf"\b{phrases('INSIDE_A_NUMBER')} $")
_FORMAT = lazy(rf"[ -]{phrases('CHARACTERS')}\b")  # "a 6-digit code"
# "It looks like #W0000000 or #W1234567" and "wait 10-15 seconds" state nothing about the data.
EXAMPLE = lazy(
    rf"\b(?:{phrases('EXAMPLES')}(?: \w\w)?|{phrases('WAITING')}(?: {phrases('ABOUT')})?)[ ,:(\"'«“‘#]*"
    rf"(?:\S*\d\S*?(?:-|–|,? {phrases('OR')} | {phrases('TO')} )[\"'«“‘#]*)?$"
)
ENDING = lazy(rf"(?:{phrases('LAST_DIGITS')}[ :]*|[*•x.]{{2}}[ -]?)$")


def may_state_values(answer: Doc) -> bool:
    return not NUMBER_WORDS.isdisjoint(answer.cues) or bool(_MAY_STATE.search(answer.cased))


def claims_in(answer: Doc) -> Claims:
    cased, flat = answer.cased, answer.flat
    if "24/7" in flat or "[" in flat:
        idioms = [match.span() for match in _NOT_STATED.finditer(flat)]
        cased, flat = _blanked(cased, idioms), _blanked(flat, idioms)
    emails = [match.span() for match in _EMAIL.finditer(flat)] if "@" in flat else []
    spans = sorted([*emails, *_id_spans(_blanked(cased, emails))])
    claims = Claims([Claim(start, end, flat[start:end]) for start, end in spans], [], [])
    claims.amounts.extend(_amounts_in_words(answer))
    if claims.amounts:
        spans = sorted([*spans, *((claim.start, claim.end) for claim in claims.amounts)])
    for start, quantity in scan(_blanked(flat, spans)):
        if isinstance(quantity, Moment):
            claims.moments.append(Claim(start, quantity.end, quantity))
        elif isinstance(quantity, Code):
            if len(quantity.digits) > 2:
                claims.ids.append(Claim(start, quantity.end, quantity.digits))
        else:
            ends_a_range = flat[start] in "-–" and flat[start - 1 : start].isdigit()
            claim = Claim(start + ends_a_range, quantity.end, quantity)
            if _says_how_much(claim, flat):
                claims.amounts.append(claim)
    claims.amounts.sort(key=lambda claim: claim.start)
    return claims


def _amounts_in_words(answer: Doc) -> Iterator[Claim[Amount]]:
    """Only sums of money and measures: "a thousand thanks" and "one hundred percent" state nothing."""
    flat = answer.flat
    for start, amount in numerals(answer):
        is_whole = amount.digits.replace("-", " ").split()[0] in NUMERALS  # not "a few hundred dollars"
        is_money = amount.unit not in ("", "%")
        is_measure = (amount.value or 0) > FEW and measure_at(flat, amount.end)
        claim = Claim(start, amount.end, amount._replace(digits=str(amount.value)))
        if is_whole and (is_money or is_measure) and not claim.follows(_INSIDE_A_NUMBER, flat):
            yield claim


def _id_spans(cased: str) -> Iterator[tuple[int, int]]:
    at = 0
    while sign := _SIGN_OF_ID.search(cased, at):
        word = max(at, cased.rfind(" ", at, sign.start()) + 1, cased.rfind("\n", at, sign.start()) + 1)
        found = _ID_IN_WORD.match(cased, word - 2 if cased.endswith("# ", at, word) else word)
        if found and not _NO_ID.fullmatch(found[1]):
            yield found.span(1)
        at = found.end() if found else sign.end()


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    if not spans:
        return text
    pieces, at = [], 0
    for start, end in spans:
        pieces += [text[at:start], "~" * (end - start)]
        at = end
    return "".join(pieces) + text[at:]


def _says_how_much(claim: Claim[Amount], flat: str) -> bool:
    """A small number with no unit does so only before a noun; in "Option 2" or "the 3rd" it is a label."""
    amount, value = claim.value, claim.value.value
    if not value:
        return False
    if amount.unit or abs(value) > 999 or not amount.digits.isdigit():
        return True
    if _FORMAT.match(flat, claim.end):
        return False
    if abs(value) <= FEW:
        return value > 1 and bool(_COUNTED_THING.match(flat, claim.end)) and not claim.follows(_LABEL, flat)
    opening = flat[max(0, claim.start - 8) : claim.start]
    numbers_a_list = (opening.endswith("\n| ") or claim.follows(_LABEL, flat)) and f"{opening[-3:]}{value - 1}" in flat
    return not numbers_a_list
