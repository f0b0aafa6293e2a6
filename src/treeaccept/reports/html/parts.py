"""The pieces of a page's summary, which shows without scripts."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode
from xml.etree.ElementTree import Element

from treeaccept.reports.html.page import Child, tag
from treeaccept.text.printable import counted

LISTED = 500  # entries of one list
_SEALS = {"passed": "✓", "failed": "✗", "unjudged": "?", "unasked": "–"}


def link(css_class: str, *children: Child | Iterable[Child], **address: str | int) -> Element:
    """To a state of the page, as `scripts/address.js` reads it."""
    return tag("a", css_class, *children, href="#" + urlencode(address))


def headline(subject: str, verdict: str, look: str, totals: Iterable[Child]) -> Element:
    mark = tag("span", "seal", _SEALS[look], **{"aria-hidden": "true"})
    words = tag("div", "", tag("p", "subject", subject), tag("h1", "", verdict))
    return tag("header", look, mark, words, tag("div", "totals", totals))


def total(number: str, label: str, look: str = "") -> Element:
    return tag("p", f"total {look}".strip(), tag("b", "", number), " ", tag("span", "", label))


def card(name: str, heading: str, *children: Child | Iterable[Child]) -> Element:
    return tag("section", "card", tag("h2", "", heading), *children, id=name)


def folded_list(items: Sequence[Element], shown: int, noun: str, count: int | None = None) -> list[Element]:
    """The first few, and the others under a line that opens. `count` is how many there are, if not all are given."""
    count = len(items) if count is None else count
    parts = [tag("ul", "", items[:shown])]
    if count > shown:
        unlisted = tag("p", "quiet", f"and {count - LISTED:,} that are not listed") if count > LISTED else None
        summary = tag("summary", "", counted(count - shown, f"more {noun}"))
        parts.append(tag("details", "", summary, tag("ul", "", items[shown:LISTED]), unlisted))
    return parts


def counted_bar(label: Iterable[Child], count: int, most: int, **address: str | int) -> Element:
    bar = tag("span", "bar", tag("i", "failed", style=f"width:{100 * count / most:.1f}%"))
    return tag("li", "", link("ranked", tag("span", "name", label), " ", bar, tag("b", "", f"{count:,}"), **address))


def warnings_box(warnings: Sequence[Element]) -> Element | None:
    return tag("section", "unjudged", folded_list(warnings, 3, "warning"), id="warnings") if warnings else None
