"""Faults in what a whole conversation changed: a write is missing, extra or altered, and the talk fits it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import structs

from treeaccept.checks.require import Require
from treeaccept.dialogue.calls import Call
from treeaccept.logs.turn import Turn
from treeaccept.mutation.editing import replaced, with_calls
from treeaccept.mutation.mutant import Mend, Mutant
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import Known
from treeaccept.text import same
from treeaccept.text.json_values import labelled_values

_CASE = "it takes a case for this conversation; `treeaccept draft {where}` writes one"
_CASE_OR_RULE = "it takes a `require` rule, or a case that names the argument; `treeaccept draft {where}` writes one"


def write_faults(site: Site, sites: Sequence[Site], known: Known) -> Iterator[Mutant]:
    writes = [call for call in site.own_calls if call.is_write and isinstance(call.arguments, dict)]
    if not writes:
        return
    write = writes[-1]

    def turns(edit: Callable[[Call], list[Call]]) -> list[Turn]:
        return site.turns_with(*(with_calls(one, [write], edit) for one in site.observations))

    *before, last = turns(lambda _: [])
    silent = structs.replace(last, answer=last.answer and "…", asides=None)  # so that it claims nothing
    yield Mutant(site, "missing_write", [*before, silent], (), advice=_CASE)
    if change := next(_other_arguments(site, write), None):
        slot, old, new = change
        result = replaced(write.result, (old, new))
        other = structs.replace(write, arguments=write.arguments | {slot: new}, result=result)
        yield Mutant(site, "extra_write", turns(lambda call: [call, other]), (), advice=_CASE)
        mends = _limits(slot, sites)
        yield Mutant(site, "altered_write", turns(lambda _: [other]), mends, slot, (old, new), advice=_CASE_OR_RULE)


def _limits(slot: str, sites: Sequence[Site]) -> list[Mend]:
    """A rule that keeps a number to the most that the recordings show."""
    sent = ((call.slots or {}).get(slot) for site in sites for call in site.own_calls)
    numbers: list[Any] = [value for value in sent if type(value) in (int, float)]
    if not numbers or not slot.isidentifier():
        return []
    return [Mend(Require.name, {f"limit of {slot}": f"args.{slot} <= {max(numbers)}"})]


def _other_arguments(site: Site, write: Call) -> Iterator[tuple[str, Any, Any]]:
    """Each with its value and a wrong one: best one that the conversation has under that name, so not invented."""
    seen = labelled_values([call.result for one in site.so_far for call in one.calls or ()])
    texts = [(label, value) for label, value in seen if isinstance(value, str)]
    arguments = write.arguments.items()
    for slot, old in arguments:
        if type(old) in (int, float) and old:
            yield slot, old, old * 10
        elif isinstance(old, str):
            yield from ((slot, old, new) for label, new in texts if label == slot and not same(old, new))
    for slot, old in arguments:
        if isinstance(old, str) and old[-1:].isdecimal():
            yield slot, old, old[:-1] + str((int(old[-1]) + 1) % 10)
        elif isinstance(old, str):
            yield slot, old, f"other {old}"
