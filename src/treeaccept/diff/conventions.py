"""Changes in what treeaccept.yaml says of the tools and of the language. They decide what the checks can see."""

from collections.abc import Iterator

from treeaccept.diff.weakening import Edit
from treeaccept.text import among
from treeaccept.text.printable import some_of
from treeaccept.verdict.matrix import CheckCount, ScenarioResult

_GUESSED = "guessed"


def convention_edits(base: ScenarioResult, head: ScenarioResult) -> Iterator[Edit]:
    """A tool that may no longer write weakens acceptance, and so does a language in which the checks see less."""
    for name in sorted(base.tools.keys() | head.tools.keys()):
        before, after = base.tools.get(name, _GUESSED), head.tools.get(name, _GUESSED)
        if before != after:
            could_write = before == "write" or (before == _GUESSED and bool(among((name,), base.may_write)))
            can_write = after == "write" or (after == _GUESSED and bool(among((name,), head.may_write)))
            yield Edit(could_write and not can_write, None, f"what {name} does: {before} became {after}")
    if base.language != head.language:
        change = f"language: {base.language or _GUESSED} became {head.language or _GUESSED}"
        shares = {count.check: _share_sure(count) for count in base.checks}
        blinded = [count.check for count in head.checks if _share_sure(count) < shares.get(count.check, 0)]
        if blinded:
            yield Edit(True, None, f"{change}, and fewer turns are judged surely by {some_of(blinded, 6)}")
        else:  # the rules of another language find nothing in the same texts, and cannot know that they are blind
            yield Edit(bool(base.language and head.language), None, change)


def _share_sure(count: CheckCount) -> float:
    return (count.judged - count.doubts) / (count.turns or 1)
