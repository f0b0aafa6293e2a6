"""From the user's text, in English or Russian, to an intent and the values that it names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from .names import ITEMS, RUSSIAN, WAREHOUSES

CASUAL_SUPPLIER = r"where('d| did) .*(get|come)|who.*(got|get|buy) .* from|у кого .*(брали|взяли)|откуда"

# The first pattern that matches wins.
INTENTS = {
    "purchase_documents": r"document|paperwork|invoice|документ|бумаг|накладн",
    "stock_aging": r"how (long|old)|\baging|sitting|возраст|давно|лежит|залежал",
    "sale_trace": r"\bsales?\b|\bsold\b|who (bought|took)|прода[жлн]|кому|кто (купил|забрал)",
    "supplier_of_item": rf"suppli|постав|{CASUAL_SUPPLIER}",
    "stock_on_date": r"stock|\bleft\b|anything in|остат|остал|что (было|есть)",
}


@dataclass(frozen=True)
class Question:
    language: str
    intent: str | None
    slots: dict[str, str]
    casual: bool  # asks for the supplier without the word
    selected: bool  # sent by the UI for a selected row
    by_pronoun: bool  # points at the item instead of naming it
    same_date: bool  # points at the date instead of naming it


def understand(text: str) -> Question:
    text = " ".join(text.casefold().replace("’", "'").split())

    def has(pattern: str) -> bool:
        return re.search(pattern, text) is not None

    slots = {"date": _date_in(text), "warehouse": _name_in(text, WAREHOUSES), "item": _name_in(text, ITEMS)}
    return Question(
        language="ru" if has("[а-я]") else "en",
        intent=next((intent for intent, pattern in INTENTS.items() if has(pattern)), None),
        slots={slot: value for slot, value in slots.items() if value},
        casual=has(CASUAL_SUPPLIER),
        selected=has(r"^(selected|выбрано)\b"),
        by_pronoun=not slots["item"] and has(r"\b(its?|th(is|at) (item|one)|ней|не[её]|е[её]|этой позиции)\b"),
        same_date=has(r"\b(th(is|at) date|same date|э?ту (же )?дату)\b"),
    )


def _date_in(text: str) -> str | None:
    """The first real date written as 2020-03-31 or 31.03.2020, in the first of those spellings."""
    text = re.sub(r"\b(\d\d)\.(\d\d)\.(\d{4})\b", r"\3-\2-\1", text)
    for spelling in re.findall(r"\b\d{4}-\d\d-\d\d\b", text):
        try:
            return date.fromisoformat(spelling).isoformat()
        except ValueError:
            continue
    return None


def _name_in(text: str, names: Iterable[str]) -> str | None:
    for name in names:
        stems = [word.rstrip("аийыя") for word in RUSSIAN[name][0].casefold().split()]
        if name.casefold() in text or re.search(r"\w* ".join(stems), text):
            return name
    return None
