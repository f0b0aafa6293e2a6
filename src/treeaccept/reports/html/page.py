"""One file that works offline: a summary that needs no script, and data that the scripts draw the rest from."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from xml.etree.ElementTree import Element, tostring

import msgspec

_SIGNATURE = b'<meta name="generator" content="treeaccept">'
_STYLES = ("base", "overview", "index", "detail", "chat", "audit", "print")
_SHARED_SCRIPTS = ("data", "dom", "address", "values", "chat", "search", "findings", "shell")

Child = Element | str | None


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


def page(title: str, overview: Element, data: object, scripts: Sequence[str]) -> bytes:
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
