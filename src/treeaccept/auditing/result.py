"""An audited log, and its reports."""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType

from treeaccept.auditing.counting import Counts
from treeaccept.checks.base import RECORDED, Check, Recorded
from treeaccept.checks.defects import DefectClass
from treeaccept.errors import refuse
from treeaccept.files import write_files
from treeaccept.paths import AnyPath
from treeaccept.reports import rendered
from treeaccept.text.printable import counted
from treeaccept.verdict.examples import Example
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.masked import message_of, shown_text

_REPORTS = {".jsonl": "reports.jsonl", ".html": "auditing.html"}


@dataclass(frozen=True)
class Kind:
    """The findings of one check."""

    check: str
    meaning: str
    defect_class: DefectClass
    count: int
    conversations: int
    examples: list[Example]


@dataclass(frozen=True)
class ToolError:
    tool: str
    message: str
    count: int
    examples: list[Example]


class Audit:
    """Has `clean`, `kinds`, `tool_errors` and `unseen`."""

    def __init__(self, sources: list[str], checks: Sequence[Check], counts: Counts, next_step: str) -> None:
        self.sources, self.next_step = sources, next_step
        self.conversations, self.turns, self.calls = counts.conversations, counts.turns, counts.calls
        self.flagged_conversations = counts.flagged_conversations
        self._checks, self._counts = checks, counts

    @property
    def clean(self) -> bool:
        """No check found a fault. `unseen` says what they could not look at."""
        return not self.kinds

    @property
    def headline(self) -> str:
        conversations = counted(self.conversations, "conversation")
        if self.kinds:
            findings = counted(sum(kind.count for kind in self.kinds), "finding")
            return f"{findings} in {self.flagged_conversations:,} of {conversations}"
        return f"no findings in {'what could be checked of ' if self.unseen else ''}{conversations}"

    @cached_property
    def kinds(self) -> list[Kind]:
        """The worst first."""
        kinds = []
        for check in sorted(self._checks, key=_severity):
            if (found := self._counts.by_check.get(check.name)) and found.causes:
                meaning = inspect.cleandoc(type(check).__doc__ or "").partition("\n")[0]
                examples = found.examples.kept
                kinds.append(Kind(check.name, meaning, check.defect_class, found.causes, found.conversations, examples))
        return kinds

    @property
    def passed(self) -> list[str]:
        """The checks that had something to go on, and found nothing."""
        failing = {kind.check for kind in self.kinds}
        return [check.name for check in self._checks if check.name not in failing and self._could_see(check)]

    @cached_property
    def tool_errors(self) -> list[ToolError]:
        """The most frequent first. They are no findings: a tool may be right to refuse."""
        errors = []
        for tool, found in self._counts.tool_errors.items():
            for message in found.messages.values():
                example = message.examples.kept[0]
                assert example.finding
                text = message_of(example.finding, example.transcript.secrets)
                text += ", and the like" if len(message.texts) > 1 else ""
                errors.append(ToolError(shown_text(tool, 80), text, message.count, message.examples.kept))
        return sorted(errors, key=lambda error: (-error.count, error.tool, error.message, error.examples))

    @cached_property
    def unseen(self) -> list[str]:
        """What could not be checked, and why."""
        blind: dict[str, list[str]] = {}
        for check in self._checks:
            if not self._could_see(check):
                blind.setdefault(self._lack_of(check), []).append(check.name)
        lines = [f"{', '.join(names)}: the log records no {lack}" for lack, names in blind.items()]
        return lines + list(self._partly_unseen())

    @property
    def findings(self) -> FindingLog:
        """Every single finding, as `lines()` of JSON or `to_dataframe()`."""
        if self._counts.log is None:
            raise ValueError("the findings were not kept; audit with findings=True")
        return self._counts.log

    def write(self, *reports: AnyPath) -> None:
        """Writes each report by its extension: `.html`, or `.jsonl` with every finding."""
        write_files(rendered(self, reports, report_writer))

    def _could_see(self, check: Check) -> bool:
        return self._turns_with(*check.needs) > 0

    def _turns_with(self, *needs: Recorded) -> int:
        return sum(turns for recorded, turns in self._counts.recorded.items() if recorded.issuperset(needs))

    def _lack_of(self, check: Check) -> str:
        lacking = [need for need in check.needs if not self._turns_with(need)]
        if not lacking:
            return "turn with " + " and ".join(RECORDED[need] for need in check.needs)
        return RECORDED["tool_calls" if lacking[0] != "answer" and not self.calls else lacking[0]]

    def _partly_unseen(self) -> Iterator[str]:
        counts = self._counts
        if 0 < (turns := self._turns_with("tool_calls")) < self.turns:
            yield f"the calls of {counted(self.turns - turns, 'turn')}, in files that record none"
        if 0 < counts.calls_without_result < self.calls:
            yield f"the outcome of {counted(counts.calls_without_result, 'call')} with no recorded result"
        if 0 < (turns := self._turns_with("answer")) < self.turns - self.conversations:  # a user may have the last word
            yield f"{counted(self.turns - turns, 'turn')} with no recorded answer"
        for name, why in sorted(counts.stood_aside):
            if any(check.name == name and self._could_see(check) for check in self._checks):
                yield f"{name}, in turns where {why}"
        for name, found in sorted(counts.by_check.items()):
            if found.unjudged:
                yield f"{name}: {counted(found.unjudged, 'turn')} that it could not judge"


def _severity(check: Check) -> tuple[bool, int]:
    """What is always urgent comes first, and then the order of the stages."""
    return not check.is_urgent(shows_value=False, is_critical=False), check.stage


def report_writer(path: Path) -> ModuleType:
    """The module for this extension, with `render(audit)` and `is_ours(data)`."""
    if path.suffix.lower() not in _REPORTS:
        raise refuse(str(path), None, f"is no report of an audit; end its name in {' or '.join(_REPORTS)}")
    return import_module(f"treeaccept.{_REPORTS[path.suffix.lower()]}")
