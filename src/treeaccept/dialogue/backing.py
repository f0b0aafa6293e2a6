"""Which calls can stand behind a report of work."""

import re
from collections.abc import Sequence

from treeaccept.dialogue.writes import Write
from treeaccept.text.actions import ALSO_CALLED, actions_in, parts_in, words_of_name
from treeaccept.text.json_values import labelled_values
from treeaccept.text.replies import finds_nothing
from treeaccept.text.reported_work import Report

_MOVES_MONEY = {"cancel", "return", "exchange"}
_SEVERAL = re.compile(r"(?:^|and )(?:both(?: of)?(?: your| the)?|your) (?:\w+ )?(?!has)(\w+)s\b")
_PRICED = re.compile("pay|refund|price|amount|total|cost|fee|charge|balance")


def could_do(write: Write, report: Report) -> bool:
    """Whether its tool does that kind of work, on that part of an object."""
    if not write.kinds or not report.kinds:
        return bool(report.kinds) or write.kinds != {"hand_over"} or "request" in report.about
    is_general = {"change", "add", "delete"} <= write.kinds  # it may delete a part, but that cancels nothing
    own_kinds = {"change"} if is_general else write.kinds
    if write.kinds.isdisjoint(report.kinds) and not any(is_called(kind, report) for kind in own_kinds):
        return False
    if not (is_general and report.parts and write.parts) or report.parts & write.parts:
        return True
    products = " ".join(str(value) for label, value in labelled_values(write.call.result) if label in ("name", "title"))
    return bool(report.parts & parts_in(products))  # "the phone" may be an item


def falls_short(report: Report, done: Sequence[Write]) -> bool:
    """It speaks of "both orders", and the calls had one `order_id`."""
    for noun in _SEVERAL.findall(report.about):
        targets = {write.target for write in done if write.target and noun in words_of_name(write.target[0])[-2:-1]}
        if len(targets) == 1:
            return True
    return False


def is_called(kind: str, report: Report) -> bool:
    return not report.kinds or kind in report.kinds or not report.kinds.isdisjoint(ALSO_CALLED.get(kind, ()))


def moves_money(write: Write, report: Report) -> bool:
    """A refund or a charge comes with other work. That of a tool which does nothing else is judged like any work."""
    if not report.of_money or write.failed or write.kinds & {"pay", "refund"}:
        return False
    return bool(write.kinds & _MOVES_MONEY or _PRICED.search(write.text))


def tells_why(write: Write, report: Report) -> bool:
    """ "Your card has been blocked" only retells why `pay_bill` failed, if its error says so."""
    if not write.failed or not write.kinds:
        return write.failed and report.is_old
    return bool(actions_in(str(write.call.result), report.kinds - write.kinds))


def makes_up_for(later: Write, failure: Write) -> bool:
    """A second try, with a mended id or with another tool; not the same work on another object."""
    if later.call.name != failure.call.name:
        return later.target == failure.target and not (later.parts and failure.parts and later.parts != failure.parts)
    return later.target == failure.target or finds_nothing(failure.text)
