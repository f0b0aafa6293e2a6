"""Every finding of every turn, one JSON object a line."""

from collections.abc import Iterator

from treeaccept.verdict.judgement import Judgement


def render(judgement: Judgement) -> Iterator[bytes]:
    return judgement.findings.lines()


def is_ours(data: bytes) -> bool:
    first = data.partition(b"\n")[0]
    return first.startswith(b'{"conversation": ') and b', "outcome": "' in first and b', "defect_class": ' in first
