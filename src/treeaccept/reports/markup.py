"""Text to Markdown that renders as that same text, and back."""

import html
import re
from functools import lru_cache

from treeaccept.text.printable import one_line

_JOINER = "&#8288;"  # keeps GitHub from notifying `@name` and from linking `#12`
_ENTITIES = {
    "<": "&lt;",
    "&": "&amp;",
    "|": "&#124;",
    "`": "&#96;",
    "\\": "&#92;",
    "@": f"@{_JOINER}",
    "#": f"#{_JOINER}",
}
_SPECIAL = re.compile(r"[<&|`\\*\[\]~$]|[@#](?=\w)|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    """For the inside of a line or a cell."""
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), one_line(text))


def escape_item(text: str) -> str:
    """For the start of a list item, where the text must not open a heading, a quote or another list."""
    markdown = escape(text)
    return f"&#{ord(markdown[0])};{markdown[1:]}" if markdown[0] in "#>+-=0123456789" else markdown


def unescape(markdown: str) -> str:
    if "\\" in markdown:
        markdown = _ESCAPED.sub(r"\1", markdown)
    return html.unescape(markdown.replace(_JOINER, ""))
