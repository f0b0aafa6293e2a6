"""What the assistant says, in English and in Russian."""

from string import Formatter
from typing import Any

from .ledger import Record
from .names import RUSSIAN

# `{item:gen}` and `{item:acc}` put a name in the genitive and the accusative.
PHRASES = {
    "stock": ("In stock{where}{when}:", "Остатки{where}{when}:"),
    "where": (" at {warehouse}", " на складе «{warehouse}»"),
    "when": (" on {date}", " на {date:day}"),
    "supplier": ("{item} was supplied by {supplier}.", "{item:acc} купили у {supplier:gen}."),
    "last_purchase": ("The last purchase is {document} of {date}.", "Последняя закупка — {document} от {date:day}."),
    "documents": ("Purchase documents of {item}:", "Документы на закупку {item:gen}:"),
    "supplier_documents": ("Documents from {supplier}:", "Документы от {supplier:gen}:"),
    "aging": (
        "The oldest lot of {item} has been in stock for {age_days:days}. Lots left{when}:",
        "Самая старая партия {item:gen} лежит уже {age_days:days}. Остатки по партиям{when}:",
    ),
    "movements": ("Movements of {item}:", "Движения {item:gen}:"),
    "sales": (
        "{item} was last sold to {buyer}. Sales so far:",
        "{item:acc} в последний раз отгрузили для {buyer:gen}. Все продажи:",
    ),
    "position": ("- {item}: {quantity} pcs", "- {item}: {quantity} шт."),
    "document": ("- {document} of {date}: {quantity} pcs", "- {document} от {date:day}: {quantity} шт."),
    "sale": ("- {document} of {date}: {quantity} pcs, {buyer}", "- {document} от {date:day}: {quantity} шт., {buyer}"),
    "nothing": ("The ledger has no such records.", "В учёте таких записей нет."),
    "which_item": ("Which item do you mean?", "Какую позицию вы имеете в виду?"),
    "unknown": (
        "I can tell you about stock, suppliers, purchase documents, aging and sales.",
        "Я могу рассказать об остатках, поставщиках, документах закупки, возрасте запасов и продажах.",
    ),
}
CASES = {"": 0, "gen": 1, "acc": 2}


class Voice(Formatter):
    """Fills the phrases, in English unless a subclass says otherwise."""

    column = 0

    def say(self, phrase: str, **values: Any) -> str:
        text = self.format(PHRASES[phrase][self.column], **values)
        return text[0].upper() + text[1:]

    def listing(self, heading: str, line: str, rows: list[Record]) -> str:
        return "\n".join([heading, *(self.say(line, **row) for row in rows)])

    def localize(self, value: Any) -> Any:
        return value

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "days":
            return f"{value} day" if value == 1 else f"{value} days"
        return str(value)


class RussianVoice(Voice):
    column = 1

    def localize(self, value: Any) -> Any:
        """The same data with the ledger's names in Russian."""
        if isinstance(value, dict):
            return {key: self.localize(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.localize(inner) for inner in value]
        return RUSSIAN[value][0] if value in RUSSIAN else value

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "day":
            return ".".join(reversed(value.split("-")))
        if format_spec == "days":
            return f"{value} {_russian_days(value)}"
        return RUSSIAN[value][CASES[format_spec]] if value in RUSSIAN else str(value)


def _russian_days(count: int) -> str:
    if 11 <= count % 100 <= 14:
        return "дней"
    return {1: "день", 2: "дня", 3: "дня", 4: "дня"}.get(count % 10, "дней")


VOICES = {"en": Voice(), "ru": RussianVoice()}
