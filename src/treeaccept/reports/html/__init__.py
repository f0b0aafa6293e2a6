"""The HTML report: one file that works offline. `page.js` draws it from the data, and only ever sets text."""

import base64
import hashlib
from importlib.resources import files
from string import Template

import msgspec

from treeaccept.reports.words import spoken
from treeaccept.verdict.exchanges import exchanges_of
from treeaccept.verdict.judgement import Judgement

_SIGNATURE = b'<meta name="generator" content="treeaccept">'


def render(judgement: Judgement) -> bytes:
    page, style, script = ((files(__name__) / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    conversations: dict[bytes, int] = {}  # a node and its edge often share one

    def shared(conversation: object) -> int:
        return conversations.setdefault(msgspec.json.encode(conversation), len(conversations))

    data = {
        "matrix": judgement.matrix,
        "tasks": [[t.scenario, t.target, t.failing_families[0], t.priority, t.summary] for t in judgement.tasks],
        "shown": [[shared(exchanges_of(row.example)) for row in judged.rows] for judged in judgement.scenarios],
        "conversations": [msgspec.Raw(conversation) for conversation in conversations],
    }
    filled = Template(page).substitute(
        verdict=spoken(judgement.matrix.verdict),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )
    return filled.encode()


def is_ours(data: bytes) -> bool:
    return _SIGNATURE in data[:1000]
