"""What the label of a value tells: its words, the kind of the value, and its unit."""

from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import Literal

from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.languages import Language, language
from treeaccept.text import Doc, fold
from treeaccept.text.amounts import Amount, units_agree
from treeaccept.text.dates import Moment
from treeaccept.text.inflection import same_word
from treeaccept.text.quantities import DIGIT, leading_quantity
from treeaccept.text.search import names_of

Kind = Literal["amount", "date", "time", "code", "name", "word"]
Role = Literal["naming_labels", "state_labels", "unit_labels", "query_labels", "rate_labels"]

_SHORTEST_STEM = 5  # letters
_LONGEST_ENDING = 3


@lru_cache(maxsize=4096)
def has_role(label: str, role: Role) -> bool:
    """Whether a word of the label is in this list of its own language or of English, in which most data is labelled."""
    packs = {language("en"), Doc(label).language}
    return any(not pack.lists("answers").words(role).isdisjoint(label_words(label)) for pack in packs)


def kind_of(value: object, label: str = "") -> Kind:
    """What sort of thing the value is. Only values of one kind can be mistaken for each other."""
    return _kind_of_name(value if isinstance(value, str) else next(iter(names_of(value)), ""), label)


def is_plain_word(value: object, label: str = "") -> bool:
    """Whether it is no name, code or quantity, so that it may stand in a text with any meaning."""
    return not (isinstance(value, str) and value[:1].isupper()) and kind_of(value, label) == "word"


@lru_cache(maxsize=4096)
def _kind_of_name(name: str, label: str) -> Kind:
    quantity, rest = leading_quantity(fold(name))
    if isinstance(quantity, Moment):
        return "date" if quantity.days else "time"
    if isinstance(quantity, Amount) and not DIGIT.search(rest):
        return "code" if any(has_role(last, "naming_labels") for last in label_words(label)[-1:]) else "amount"
    if DIGIT.search(name) and " " not in name:
        return "code"
    has_no_capitals = name[:1].isalpha() and name.upper() == name.lower()  # a script such as Chinese
    is_name = name[:1].isupper() or (has_no_capitals and label and not has_role(label, "state_labels"))
    return "name" if is_name else "word"


def unit_named_by(label: str) -> str | None:
    """The unit of `days`, `days_overdue`, `weight_kg` or `price_usd`; `fee_month` and `min_price` have none."""
    parts = label_words(label)
    if not parts or has_role(label, "rate_labels"):
        return None
    return unit_called(parts[-1]) or (unit_called(parts[0]) if parts[0].endswith("s") else None)


def unit_called(name: str) -> str | None:
    """The currency, "%" or measure of this name: "USD" for "usd", "day" for "days"."""
    return unit_of(_one_of(name))


def unit_of(amount: Amount | None) -> str | None:
    """Its currency's code or sign, "%", or its measure."""
    return (amount and (amount.currency or amount.unit or amount.measure)) or None


def is_measure(unit: str) -> bool:
    amount = _one_of(unit)
    return bool(amount and amount.measure)


def may_be_one_unit(found: str, own: str) -> bool:
    """Whether two units may be the same: "$" and "USD" may, and so may "pounds" and "GBP"."""
    first, second = _one_of(found), _one_of(own)
    are_currencies = first and second and first.unit and units_agree(first, second)
    return found == own or bool(are_currencies) or (found, own) == ("lb", "GBP")


@lru_cache(maxsize=4096)
def _one_of(unit: str) -> Amount | None:
    found = leading_quantity(f"1 {unit.lower()}")[0]
    return found if isinstance(found, Amount) else None


@lru_cache(maxsize=8192)
def speaks_of(word: str, label_word: str, spoken: Language) -> bool:
    """Whether a word of this language is a form of the label's word, or its verb: "supplied" for `supplier`."""
    if same_word(label_word, word):
        return True
    stem = len(commonprefix((label_word, word)))  # noqa: RUF071 - by character is meant
    shares_stem = stem >= max(_SHORTEST_STEM, len(label_word) - 4) or (stem > 2 and len(label_word) - stem == 2)
    is_verb = spoken.lists("answers").has("verb_forms", word)
    return shares_stem and len(word) - stem <= _LONGEST_ENDING and is_verb


def words_of(labels: Sequence[str]) -> set[str]:
    return {word for label in labels for word in label_words(label)}
