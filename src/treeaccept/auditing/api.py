"""Auditing logs, from their names to the result."""

import os
import shlex
import shutil
import weakref
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from treeaccept.auditing.result import Audit
from treeaccept.binding.rules import Rules
from treeaccept.checks.base import Check, LogCheck, Survey
from treeaccept.dialogue.observation import observe
from treeaccept.errors import refuse
from treeaccept.garbage_collection import without_gc
from treeaccept.judging import tally_conversations
from treeaccept.locating import local_files, name_of_results, named_results, sources_of
from treeaccept.logs.log import Reader
from treeaccept.logs.opinions import OPINIONS_FILE, read_opinions
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath, visible_files
from treeaccept.plugins import load_checks, load_readers
from treeaccept.settings import Config, load_config
from treeaccept.text.printable import one_line, some_of
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.known import ids_in_force, known_of, load_known
from treeaccept.verdict.masked import shown_path
from treeaccept.verdict.tally import NO_TREE
from treeaccept.verdict.tally.counts import Counts
from treeaccept.workers import Job, Progress, do_job


@without_gc()
def audit(
    *logs: AnyPath,
    root: AnyPath = ".",
    format: str | None = None,
    checks: Iterable[Check | type[Check]] = (),
    readers: Iterable[Reader | type[Reader]] = (),
    plugins: Collection[str] = (),
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    findings: bool = False,
) -> Audit:
    """Runs the checks that need no tree on files and folders of logs, and raises `InputError` on bad input.

    `root` may have a `treeaccept.yaml` that says how to read them. With `findings`, the result keeps each single one.
    """
    base = Path(root)
    config, named_checks = load_config(base), load_checks(plugins, checks).without_tree
    own_readers, named = load_readers(plugins, readers), named_results(logs, base, config)
    names = sorted(shown_path(name_of_results(name, base)) for name in named)

    scratch = TemporaryDirectory(prefix="treeaccept-")
    sources = [_rereadable(source, scratch.name) for source in sources_of(local_files(named), named, base)]
    log = FindingLog(None if cluster else Path(scratch.name)) if findings else None
    opinions = read_opinions(base / config.out / OPINIONS_FILE).that_count()
    rules, known = Rules({}, config, {}, opinions), load_known(base)

    survey = partial(_survey, rules, [check for check in named_checks if isinstance(check, LogCheck)])
    surveyed = do_job(Job(survey, config.read, format, own_readers), sources, jobs, cluster, None)
    informed = list(map(surveyed.inform, named_checks))
    judge = partial(tally_conversations, rules, informed, log=log, is_audit=True, known=ids_in_force(known))
    tally = do_job(Job(judge, config.read, format, own_readers), sources, jobs, cluster, progress)

    typed = sorted(_as_typed(name, base) for name in named)
    options = [*(["--format", format] if format else []), *(word for name in plugins for word in ("--plugin", name))]
    result = Audit(
        names, informed, tally, _next_step(typed, options, bool(tally.scenarios[NO_TREE].tools), base, config)
    )
    result.known = known_of(known, tally.known)
    if result.clean and not surveyed.has_content:
        mend = "name a log of conversations, or say where its answers are under `read:` in treeaccept.yaml"
        raise refuse(some_of(names, 3), None, f"has no answers and no tool calls to check; {mend}")
    weakref.finalize(tally.log or tally, scratch.cleanup)  # its files last as long as they can be read
    return result


class _Surveyed(Counts):
    """What must be known of a whole log before any of it is judged."""

    surveys: dict[str, Survey]  # by the name of the check
    turns: int = 0
    has_content: bool = False  # an answer, a call or evidence

    def inform(self, check: Check) -> Check:
        return (check.knowing(self.surveys[check.name]) or check) if isinstance(check, LogCheck) else check


def _survey(rules: Rules, checks: Sequence[LogCheck], conversations: Iterable[Conversation]) -> _Surveyed:
    found = _Surveyed({check.name: check.new_survey() for check in checks})
    for conversation in conversations:
        observations = observe(conversation, rules.conventions).observations
        found.turns += len(observations)
        parts = (part for seen in observations for part in (seen.answer, seen.calls, seen.turn.evidence))
        found.has_content = found.has_content or any(part is not None for part in parts)
        for survey in found.surveys.values():
            survey.count(observations)
    return found


def _rereadable(source: Source, folder: str) -> Source:
    """A pipe is copied to a file, since a log is read twice."""
    if source.is_remote or os.path.isfile(source.location) or not os.path.exists(source.location):
        return source
    with source.open() as pipe, NamedTemporaryFile(dir=folder, suffix=source.suffix, delete=False) as copy:
        shutil.copyfileobj(pipe, copy)
    return source._replace(location=copy.name, beside=())


def _as_typed(name: Path | str, root: Path) -> str:
    """For a command that can be pasted. A pipe cannot be read again, and a URL goes without its credentials."""
    if isinstance(name, str):
        return name_of_results(name, root)
    return "LOG" if name.is_fifo() else shown_path(one_line(name.as_posix()))


def _next_step(names: list[str], options: list[str], has_calls: bool, root: Path, config: Config) -> str:
    logs = f"{shlex.join(names) if len(names) <= 3 else 'LOG...'} {shlex.join(options)}".rstrip()
    trees = root / (config.trees or "trees")
    if trees.is_file() or visible_files(trees):
        return f"judge it against your trees too, with `treeaccept run {logs}`"
    if not has_calls:
        return "log each tool call with its arguments and result, or start a tree with `treeaccept init`"
    return f"turn the rules that this agent mostly keeps into a gate, with `treeaccept draft {logs}`"
