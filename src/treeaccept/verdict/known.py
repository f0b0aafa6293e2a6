"""`known_findings.yaml`: reading it, saying what became of each entry, and adding one without touching other lines."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Literal

import yaml
from msgspec import Struct

from treeaccept.checks.finding_ids import fault_in_id
from treeaccept.errors import InputError, refuse
from treeaccept.files import write_files
from treeaccept.text.printable import one_line
from treeaccept.tree.authored import FORMAT, Authored, Text
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, parse_document, read_document
from treeaccept.verdict.masked import shown_text

KNOWN_FILE = "known_findings.yaml"
_DAY_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%Y%m%d")
_NO_DAY = "is no date, or could be two; write it as YYYY-MM-DD"
_LISTED = re.compile(r"(\w+)(?: until ([\d-]+))?: ")
FOREVER = "9999-12-31"


class Entry(Authored):
    id: Text
    reason: Text
    until: Text | None = None  # its last day; YYYY-MM-DD once it is loaded

    @property
    def has_expired(self) -> bool:
        return self.until is not None and self.until < date.today().isoformat()


class KnownFile(Authored):
    format: int = FORMAT
    known: tuple[Entry, ...] = ()


class Known(Struct, frozen=True):
    """An entry of the file, and what it matched."""

    id: str
    reason: str
    until: str | None
    status: Literal["known", "expired", "unmatched"]
    finding: str | None = None  # its check, place and message

    @property
    def line(self) -> str:
        if self.status == "expired":
            return f"the known finding {self.id} expired on {self.until}, and counts again; renew or remove it"
        if self.status == "unmatched":
            return f"the known finding {self.id} matches nothing here; if it is fixed, remove it from {KNOWN_FILE}"
        return f"known finding {self.listing} ({self.finding})"

    @property
    def listing(self) -> str:
        """As the matrix keeps it."""
        return f"{self.id}{f' until {self.until}' if self.until else ''}: {self.reason}"


def last_days(lines: Iterable[str]) -> dict[str, str]:
    """By id, from the listings in a matrix."""
    return {listed[1]: listed[2] or FOREVER for listed in map(_LISTED.match, lines) if listed}


def ids_in_force(entries: Iterable[Entry]) -> frozenset[str]:
    return frozenset(entry.id for entry in entries if not entry.has_expired)


def known_of(entries: Sequence[Entry], matched: Mapping[str, set[str]]) -> list[Known]:
    return [
        Known(
            entry.id,
            shown_text(entry.reason),
            entry.until,
            "expired" if entry.has_expired else "known" if entry.id in matched else "unmatched",
            min(matched.get(entry.id, ()), default=None),
        )
        for entry in sorted(entries, key=lambda entry: entry.id)
    ]


def load_known(root: Path) -> list[Entry]:
    file = root / KNOWN_FILE
    return _entries(read_document(file, KNOWN_FILE, may_be_empty=True)) if file.exists() else []


def _entries(document: Document) -> list[Entry]:
    entries, ids = list(convert(document, KnownFile).known or ()), set()
    for place, entry in enumerate([] if document.problems else entries):
        entry.id = entry.id.lower()
        if fault := fault_in_id(entry.id) or (entry.id in ids and "is listed twice; keep one entry"):
            document.fault(document.line("known", place, "id"), f"`{entry.id}` {fault}")
        if entry.until and not _day_in(entry.until):
            document.fault(document.line("known", place, "until"), f"`{entry.until}` {_NO_DAY}")
        entry.until = entry.until and _day_in(entry.until)
        ids.add(entry.id)
    if document.problems:
        raise InputError(*document.problems)
    return entries


def _day_in(text: str) -> str | None:
    """As YYYY-MM-DD. With dots the day comes first; 03/04/2030 could be either."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip()).date().isoformat()
    words = " ".join(re.split(r"[\s,./-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text.strip())))
    days = set()
    for form in _DAY_FORMS:
        if not (form == "%m %d %Y" and "." in text):
            with suppress(ValueError):
                days.add(datetime.strptime(words, form).date().isoformat())
    return days.pop() if len(days) == 1 else None


def note_known(root: Path, id: str, reason: str, until: str | None = None) -> Entry:
    """Adds the entry, or gives the one of this id the new reason and date."""
    entry = Entry(id.strip().lower(), one_line(reason).strip(), until and _day_in(until))
    if fault := fault_in_id(entry.id):
        raise refuse(id, None, fault)
    if not entry.reason:
        raise refuse("--reason", None, "is empty; say why this finding may stay")
    if until is not None and not entry.until:
        raise refuse("--until", None, f"`{until}` {_NO_DAY}")
    if entry.has_expired:
        raise refuse("--until", None, f"{entry.until} is in the past; give today or a later day")
    file, others = (root / KNOWN_FILE).resolve(), [one for one in load_known(root) if one.id != entry.id]
    before = file.read_bytes().decode("utf-8-sig") if file.exists() else ""
    after = _with_entry(before.replace("\r\n", "\n"), entry)
    with suppress(InputError):
        written = _entries(parse_document(after, KNOWN_FILE, is_json=False))
        if entry in written and [one for one in written if one != entry] == others:
            write_files({file: after.replace("\n", "\r\n" if "\r\n" in before else "\n").encode()})
            return entry
    raise refuse(KNOWN_FILE, None, "is laid out in a way that cannot be edited safely; write the entry in by hand")


def _with_entry(text: str, entry: Entry) -> str:
    text = re.sub(r"(?m)^known: *\[ *\]", "known:", text.removesuffix("\n") + "\n" if text else "")
    top = yaml.compose(text, yaml.BaseLoader)
    keys = _values_of(top) if top else {}
    if "known" not in keys:
        text += ("" if "format" in keys else f"format: {FORMAT}\n") + "known:\n"
        return _with_entry(text, entry)
    values = {"reason": json.dumps(entry.reason, ensure_ascii=False), "until": entry.until}
    items = keys["known"].value or []
    for item in items:
        if _values_of(item)["id"].value.lower() == entry.id:
            return _with_values(text, item, values)
    indent = " " * (keys["known"].start_mark.column if items else 2)
    lines = [f"- id: {entry.id}", *(f"  {key}: {value}" for key, value in values.items() if value)]
    last = list(_values_of(items[-1]).values())[-1] if items else keys["known"]
    end = text.index("\n", last.end_mark.index - 1) + 1
    return text[:end] + "".join(f"{indent}{line}\n" for line in lines) + text[end:]


def _with_values(text: str, item: yaml.Node, values: dict[str, str | None]) -> str:
    old, edits = _values_of(item), []
    for key, value in values.items():
        if key in old:
            start, end = old[key].start_mark.index, old[key].end_mark.index
            edits.append((start, start + len(text[start:end].rstrip()), " " * (start == end) + (value or "null")))
        elif value:
            end = text.index("\n", old["id"].end_mark.index)
            edits.append((end, end, f"\n{' ' * item.start_mark.column}{key}: {value}"))
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _values_of(node: yaml.Node) -> dict[str, yaml.Node]:
    return {key.value: value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}
