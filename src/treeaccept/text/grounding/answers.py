"""Finding the value in an answer that no source gave."""

from typing import NamedTuple

from treeaccept.text.dates import Moment
from treeaccept.text.doc import Doc
from treeaccept.text.languages import phrases
from treeaccept.text.pattern import lazy

from .amounts import StatedAmounts, nearest_amount
from .claims import ENDING, EXAMPLE, Claim, claims_in
from .ids import has_twin, may_be_a_word, number_in
from .sources import Sources
from .timing import has_source, is_a_known_moment, nearest_moment

_CALLED_AN_ID = lazy(rf"\b{phrases('ID_NAMES')}[ :#\"«(]+$")


class Unsourced(NamedTuple):
    stated: str  # as the answer spells it
    nearest: str | None  # the most alike value that a source has


class Answers:
    """Holds the answers of one conversation to its sources, in their order. What is said again is no new fault."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._amounts = StatedAmounts(sources)
        self._said: set[object] = set()

    def first_unsourced(self, answer: Doc, question: str) -> Unsourced | None:
        ids, moments, amounts = claims_in(answer)
        sources, flat = self._sources, answer.flat
        ids = [claim for claim in ids if not self._id_has_source(claim, answer)]
        moments = [claim for claim in moments if not self._moment_has_source(claim.value, flat, question)]
        amounts = self._amounts.unsourced(amounts, flat, question) if amounts else []
        if not (ids or moments or amounts):
            return None
        stated = (claim for claims in (ids, moments, amounts) for claim in claims if not claim.follows(EXAMPLE, flat))
        first = min(stated, key=lambda claim: claim.start, default=None)
        if first is None:
            return None
        if isinstance(first.value, str):
            nearest = sources.nearest_id(first.value)
        elif isinstance(first.value, Moment):
            nearest = nearest_moment(first.value, sources.values())
        else:
            nearest = nearest_amount(first.value, sources, flat)
        return Unsourced(answer.cased[first.start : first.end], nearest)

    def _id_has_source(self, claim: Claim[str], answer: Doc) -> bool:
        sources, code = self._sources, claim.value.lstrip("# ")
        if sources.has_word(code) or code in self._said:
            return True
        self._said.add(code)
        if sources.spells(code, as_an_ending=claim.follows(ENDING, answer.flat)):
            return True
        if is_a_known_moment(code, sources):
            return True
        number = number_in(code)
        if len(number) > 4 and sources.has_word(number):  # the user left out its prefix
            return True
        if not may_be_a_word(claim.value):
            return False
        has_no_vowels = code.isalpha() and not set("aeiouyаеиоуыэюя") & set(code[1:-1])
        return not (has_twin(code, sources) or (has_no_vowels and claim.follows(_CALLED_AN_ID, answer.flat)))

    def _moment_has_source(self, moment: Moment, flat: str, question: str) -> bool:
        if (moment.days, moment.clock) in self._said:
            return True
        self._said.add((moment.days, moment.clock))
        return has_source(moment, self._sources, flat, question)
