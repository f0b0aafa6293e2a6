"""A tree's anchors: one set of real values, or several."""

from typing import Any

from treeaccept.tree.document import Document

AnchorSet = dict[str, Any]


def anchor_sets_of(written: AnchorSet | tuple[AnchorSet, ...]) -> tuple[AnchorSet, ...]:
    """At least one, though it may be empty."""
    return (written,) if isinstance(written, dict) else written or ({},)


def check_anchors(document: Document, sets: tuple[AnchorSet, ...]) -> None:
    written = document.get("anchors")
    is_list = written is not None and isinstance(written.value, list)
    for number, anchors in enumerate(sets):
        place = ("anchors", number) if is_list else ("anchors",)
        for slot in (slot for slot, value in anchors.items() if isinstance(value, list)):
            mend = f"to play several values, write a list of sets: `anchors: [{{{slot}: A}}, {{{slot}: B}}]`"
            document.fault(document.line(*place, slot), f"the anchor `{slot}` is a list, not one value; {mend}")
        if is_list and not anchors and len(sets) > 1:
            document.fault(document.line(*place), "this set of anchors is empty; fill it in or remove it")
        elif anchors in sets[:number]:
            document.fault(document.line(*place), "this set of anchors repeats an earlier one; change or remove it")
