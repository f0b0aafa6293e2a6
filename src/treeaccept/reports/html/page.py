"""One file that works offline: a summary that needs no script, and data that the scripts draw the rest from."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from urllib.parse import urlencode
from xml.etree.ElementTree import Element, tostring

import msgspec

from treeaccept.text.printable import counted
from treeaccept.verdict.known import Known

_SIGNATURE = b'<meta name="generator" content="treeaccept">'
_STYLES = ("base", "overview", "index", "detail", "chat", "audit", "print")
_SHARED_SCRIPTS = ("data", "dom", "address", "values", "chat", "proof", "search", "findings", "shell")

Child = Element | str | None
LISTED = 500  # entries of one list
_SEALS = {"passed": "✓", "failed": "✗", "unjudged": "?", "unasked": "–"}


def tag(name: str, css_class: str = "", *children: Child | Iterable[Child], **attributes: str) -> Element:
    """An element. A string among its children is only ever text."""
    element = Element(name, {"class": css_class, **attributes} if css_class else attributes)
    for group in children:
        for child in [group] if isinstance(group, Element | str | None) else group:
            if isinstance(child, Element):
                element.append(child)
            elif child and len(element):
                element[-1].tail = (element[-1].tail or "") + child
            elif child:
                element.text = (element.text or "") + child
    return element


def document(title: str, overview: Element, data: object, scripts: Sequence[str]) -> bytes:
    """The scripts are joined after the shared ones, in one scope. The last one starts the page."""
    script = '"use strict";\n' + "\n".join(_text(f"scripts/{name}.js") for name in (*_SHARED_SCRIPTS, *scripts))
    filled = Template(_text("page.html")).substitute(
        title=_markup(tag("title", "", title)),
        overview=_markup(overview),
        style="\n".join(_text(f"styles/{name}.css") for name in _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )
    return filled.encode()


def is_ours(data: bytes) -> bool:
    return _SIGNATURE in data[:1000]


def _markup(element: Element) -> str:
    # The serialiser leaves `<` in an attribute as it is; none of ours holds recorded text that is not URL-encoded.
    return tostring(element, encoding="unicode", method="html")


def _text(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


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


def known_card(entries: Sequence[Known]) -> Element | None:
    """The entries of known_findings.yaml. Those that need attention come first."""
    ordered = sorted(entries, key=lambda one: one.status == "known")
    items = [tag("li", "" if one.status == "known" else "unjudged", one.line) for one in ordered[:LISTED]]
    heading = "Known findings, which block nothing"
    return card("known", heading, folded_list(items, 6, "known finding", len(entries))) if entries else None


def warnings_box(warnings: Sequence[Element]) -> Element | None:
    return tag("section", "unjudged", folded_list(warnings, 3, "warning"), id="warnings") if warnings else None
