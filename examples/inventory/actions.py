"""One action for each intent: query the ledger and word the answer."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from .faults import Fault
from .ledger import LOTS, MOVEMENTS, PURCHASES, SALES, STOCK, Ledger, Record, Scope
from .phrases import Voice


@dataclass
class Memory:
    """What one conversation has established."""

    scope: Scope
    purchases: list[Record] | None = None  # the provenance of the item, once it is resolved


@dataclass
class Turn:
    """What an action works with."""

    ledger: Ledger
    memory: Memory
    voice: Voice
    faults: frozenset[Fault]

    def query(self, select: str) -> list[Record]:
        return self.ledger.query(select, self.memory.scope)

    def say(self, phrase: str, record: Record) -> str:
        scope = self.memory.scope
        where = self.voice.say("where", warehouse=scope.warehouse) if scope.warehouse else ""
        when = self.voice.say("when", date=scope.date) if scope.date else ""
        return self.voice.say(phrase, where=where, when=when, **record)

    def listing(self, shape: str, heading: str, line: str, rows: list[Record]) -> Record:
        """A heading filled from the first row, then a line for each row."""
        if not rows:
            return self.nothing(shape)
        answer = self.voice.listing(self.say(heading, rows[0]), line, rows)
        return {"answer": answer, "answer_shape": shape, "rows": rows, "evidence": rows}

    def nothing(self, shape: str) -> Record:
        return {"answer": self.voice.say("nothing"), "answer_shape": shape, "rows": [], "evidence": [{"found": 0}]}


def stock(turn: Turn) -> Record:
    return {"capability": "inventory.snapshot", **turn.listing("item_list", "stock", "position", turn.query(STOCK))}


def supplier(turn: Turn) -> Record:
    evidence = turn.memory.purchases = turn.query(PURCHASES)
    if not evidence:
        return {"capability": "inventory.provenance", **turn.nothing("supplier")}
    latest = evidence[0]
    if Fault.BUYER_AS_SUPPLIER in turn.faults and (sold := turn.query(SALES)):
        latest, evidence = latest | {"supplier": sold[0]["buyer"]}, evidence + sold
    sentences = [turn.say("supplier", latest), turn.say("last_purchase", latest)]
    if Fault.BURIED_ANSWER in turn.faults:
        sentences.reverse()
    return {
        "capability": "inventory.provenance",
        "answer": " ".join(sentences),
        "answer_shape": "supplier",
        "fields": {"supplier": latest["supplier"]},
        "evidence": evidence,
    }


def documents(turn: Turn) -> Record:
    ran = ["inventory.documents"]
    if turn.memory.purchases and Fault.REPEATED_LOOKUP in turn.faults:
        ran.insert(0, supplier(turn)["capability"])
    rows = turn.memory.purchases or turn.query(PURCHASES)
    if Fault.INVERTED_ORDER in turn.faults:
        rows = rows[::-1]
    return {"capability": ran, **turn.listing("document_list", "documents", "document", rows)}


def supplier_documents(turn: Turn) -> Record:
    """Everything bought from the item's supplier, whatever the item."""
    suppliers = [row["supplier"] for row in turn.query(PURCHASES)[:1]]
    rows = [row for row in turn.ledger.query(PURCHASES, Scope(turn.memory.scope.date)) if row["supplier"] in suppliers]
    reply = turn.listing("document_list", "supplier_documents", "document", rows)
    return {"capability": "counterparty.documents", "route_family": "counterparties", **reply}


def aging(turn: Turn) -> Record:
    if Fault.RAW_MOVEMENTS in turn.faults:
        reply = turn.listing("movement_list", "movements", "document", turn.query(MOVEMENTS))
    else:
        reply = turn.listing("lot_list", "aging", "document", turn.query(LOTS))
    return {"capability": "inventory.aging", **reply, "fields": _from_first(reply["rows"], "age_days")}


def sales(turn: Turn) -> Record:
    reply = turn.listing("sale_list", "sales", "sale", turn.query(SALES))
    if Fault.RAW_DUMP in turn.faults:
        reply["answer"] = json.dumps(turn.voice.localize(reply["rows"]), ensure_ascii=False)
    return {"capability": "inventory.sales", **reply, "fields": _from_first(reply["rows"], "buyer")}


def _from_first(rows: list[Record], label: str) -> Record:
    return {label: rows[0][label]} if rows and label in rows[0] else {}


ACTIONS: dict[str, Callable[[Turn], Record]] = {
    "stock_on_date": stock,
    "supplier_of_item": supplier,
    "purchase_documents": documents,
    "supplier_documents": supplier_documents,
    "stock_aging": aging,
    "sale_trace": sales,
}
