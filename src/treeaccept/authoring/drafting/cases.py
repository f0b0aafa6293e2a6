"""Cases from logs: a benchmark's gold, or else what was done in conversations that the user approves of."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from treeaccept.authoring.drafting.yaml_text import flow
from treeaccept.checks.case import named_case, was_cut_off
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.errors import refuse
from treeaccept.files import file_name
from treeaccept.logs.turn import Conversation
from treeaccept.privacy import KnownSecrets, mask
from treeaccept.project import Project
from treeaccept.text.matching import fits
from treeaccept.tree.cases import Case, case_of_conversation

_HEADER = "# Drafted from a log. Personal values and free text are left out; only the keys named here are compared.\n"
_PROSE = 7  # words; no two plays write such an argument alike
_LEFT_OUT = object()
_NAME = re.compile(r"(?i)(first|last|middle|full|given|family|sur)[_ -]?name")
_NAME_OR_PLACE = re.compile(r"(?i)name$|\b(city|town)|_city|zip|post(al|_?code)")  # personal beside a value that is


def conversation_at(conversations: Iterable[Conversation], line: int, source: str) -> Conversation:
    """The one with a turn on this line; else the last to begin before it, as a transcript of many lines may."""
    begun = [one for one in conversations if one.turns and min(turn.line for turn in one.turns) <= line]
    exact = [one for one in begun if any(turn.line == line for turn in one.turns)]
    if exact[1:]:
        raise refuse(source, line, "holds several conversations; write them apart with `treeaccept turns`")
    if not begun or line > _lines_in(Path(source), default=line):
        raise refuse(source, line, "has no conversation here; take the line from a report")
    return exact[0] if exact else max(begun, key=lambda one: max(t.line for t in one.turns if t.line <= line))


def _lines_in(log: Path, default: int) -> int:
    if log.suffix not in (".json", ".jsonl"):
        return default
    with log.open("rb") as lines:
        return sum(1 for _ in lines)


def case_file(project: Project, tree: str, conversations: Iterable[Conversation]) -> dict[Path, bytes]:
    """A new file with the cases that the tree lacks. Empty if there are none."""
    known = project.scenarios[tree].cases if tree in project.scenarios else {}
    drafts: dict[str, list[tuple[Case, str | None]]] = defaultdict(list)
    for conversation in conversations:
        dialogue = observe(conversation, project.rules.conventions)
        name = named_case(dialogue) or case_of_conversation(conversation.turns[0].conversation)
        if name not in known and mask(name) == name and "->" not in name and (conversation.gold or _shows(dialogue)):
            drafts[name].append(_drafted(conversation, dialogue))
    if not drafts:
        return {}
    lines = [f"scenario: {flow(tree)}", "cases:", *(line for item in drafts.items() for line in _case_lines(*item))]
    return {_free_path(project, tree): (_HEADER + "\n".join(lines) + "\n").encode()}


def _shows(dialogue: Dialogue) -> bool:
    return dialogue.records_calls() and not was_cut_off(dialogue)


def _drafted(conversation: Conversation, dialogue: Dialogue) -> tuple[Case, str | None]:
    """With a note, if it needs a review."""
    secrets, gold = secrets_in(dialogue.observations), conversation.gold
    if gold:
        calls = [(call.name, call.arguments) for call in gold.calls if dialogue.tool(call.name).may_change]
    else:
        calls = [(call.name, call.arguments) for call in dialogue.calls() if call.is_write]
    secrets.learn([arguments for _, arguments in calls])
    writes = tuple({tool: _compared(sent if isinstance(sent, dict) else {}, None, secrets)} for tool, sent in calls)
    words = tuple(text for text in (gold.must_say if gold else ()) if text and secrets.mask_value(text) == text)
    return Case(writes, words), None if gold else "what the assistant did; make it what it should do"


def _compared(value: Any, key: str | None, secrets: KnownSecrets) -> Any:
    """Without what is personal, secret or free text. A list goes whole, since its length is compared."""
    if isinstance(value, dict) and (key is None or secrets.mask_value({"value": "x"}, key) == {"value": "x"}):
        kept = {name: _compared(inner, name, secrets) for name, inner in value.items() if mask(name) == name}
        personal = _NAME_OR_PLACE if _LEFT_OUT in kept.values() else _NAME
        return {name: inner for name, inner in kept.items() if inner is not _LEFT_OUT and not personal.search(name)}
    if isinstance(value, list):
        items = [_compared(item, key, secrets) for item in value]
        return _LEFT_OUT if _LEFT_OUT in items else items
    is_prose = isinstance(value, str) and len(value.split()) >= _PROSE
    return _LEFT_OUT if is_prose or secrets.mask_value(value, key) != value else value


def _case_lines(name: str, drafts: list[tuple[Case, str | None]]) -> Iterator[str]:
    case, note = drafts[0]
    if not all(fits(list(case.writes), list(other.writes)) for other, _ in drafts):
        note = "its plays disagree, and this is the first; make it what the assistant should do"
    yield f"  {flow(name)}:" + (f"  # REVIEW: {note}" if note else "")
    yield "    writes:" + ("" if case.writes else " []")
    yield from (f"      - {flow(write.tool)}: {flow(write.arguments)}" for write in case.wanted)
    if case.must_say:
        yield f"    must_say: {flow(list(case.must_say))}"


def _free_path(project: Project, tree: str) -> Path:
    known = project.scenarios.get(tree)
    beside = project.root / known.path if known else project.trees / f"{file_name(tree)}.yaml"
    names = (f"{beside.stem}{f'.{number}' if number > 1 else ''}.cases.yaml" for number in count(1))
    return next(path for path in map(beside.with_name, names) if not path.exists())
