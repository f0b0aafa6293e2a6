"""Whether the records give an amount in another currency than the answer does."""

from functools import cache

from treeaccept.evidence.facts import Fact, When
from treeaccept.evidence.index import Evidence
from treeaccept.languages import language
from treeaccept.text import fold
from treeaccept.text.amounts import Amount, units_agree
from treeaccept.text.quantities import whole_quantity

_MOST = 20  # facts with one number


def names_a_currency(evidence: Evidence) -> bool:
    """Whether a source has a currency's code."""
    return evidence.given_words.has_any_word(_codes())


def other_currency(stated: Amount, evidence: Evidence, before: When) -> str | None:
    """The currency in which the records have this number, unless one of them may have it in the stated one."""
    if stated.unit in ("", "%") or not names_a_currency(evidence):
        return None
    facts = evidence.figures.by_size.get(abs(float(stated.value or 0)), [])
    recorded = [_money_in(fact) for fact in facts[:_MOST] if fact.when < before]
    if not recorded or any(one is None or units_agree(one, stated) for one in recorded):
        return None
    return recorded[0] and (recorded[0].currency or recorded[0].unit)


def _money_in(fact: Fact) -> Amount | None:
    """Of `"50 CNY"`, or of a number beside `"currency": "CNY"`."""
    code = (fact.record or {}).get("currency")
    for written in (str(fact.value), f"1 {code}"):
        amount = whole_quantity(fold(written))
        if isinstance(amount, Amount) and amount.unit:
            return amount
    return None


@cache
def _codes() -> frozenset[bytes]:
    return frozenset(code.lower().encode() for code in language("shared").lists("values").entries["currency_signs"])
