"""A project: its trees and wordings, and the judging of turns against them."""

import shlex
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from treeaccept.binding.rules import Rules
from treeaccept.binding.tagged_turns import bound_turns
from treeaccept.checks.base import Check
from treeaccept.checks.registry import Checks
from treeaccept.errors import refuse, suggest
from treeaccept.freshness import Inputs
from treeaccept.garbage_collection import without_gc
from treeaccept.journeys.judging import Others, judge_others, turn_files
from treeaccept.judging import tally_conversations
from treeaccept.locating import local_files, name_of_results, named_results, sources_of
from treeaccept.logs.conversation_names import without_samples
from treeaccept.logs.grouping import conversations_of, turn_from_python
from treeaccept.logs.loading import read_sources
from treeaccept.logs.log import Reader
from treeaccept.logs.opinions import OPINIONS_FILE, REVIEWS_FILE, opinions_in, read_opinions
from treeaccept.logs.source import Source
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath, as_argument, label
from treeaccept.plugins import load_checks, load_readers
from treeaccept.result import Result
from treeaccept.settings import NAMES, OBSERVATION, RUN, RUNS, Config, load_config
from treeaccept.tree.loading import authored_files, load_scenarios
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.examples import MoreExamples
from treeaccept.verdict.finding_log import FindingLog
from treeaccept.verdict.known import KNOWN_FILE, Entry, ids_in_force, known_of, load_known
from treeaccept.verdict.scenarios import diagnosis, judge_trees, unmatched
from treeaccept.verdict.tally import Tally
from treeaccept.workers import Job, Progress, do_job

if TYPE_CHECKING:
    from treeaccept.mutation.result import Mutation

_IN_MEMORY = "<turns>"


@without_gc()
def load_project(
    root: AnyPath = ".",
    *,
    trees: AnyPath | None = None,
    families: AnyPath | None = None,
    needs_trees: bool = True,
    checks: Iterable[Check | type[Check]] = (),
    readers: Iterable[Reader | type[Reader]] = (),
    plugins: Collection[str] = (),
) -> "Project":
    """Reads a project's settings, trees and wordings, and raises `InputError` with all their faults.

    `checks` and `readers` are the user's own, and `plugins` the names of modules that define more.
    """
    base = Path(root)
    config, all_checks = load_config(base), load_checks(plugins, checks)
    trees_at = Path(trees or base / (config.trees or "trees"))
    families_at = Path(families) if families else _families_for(trees_at, base, config)
    if needs_trees and (families or config.families) and not families_at.exists():
        raise refuse(label(families_at, base), None, "does not exist; check the path")
    files = authored_files(trees_at), authored_files(families_at)
    scenarios = load_scenarios(*files, base, all_checks.keys, all_trees=bool(families or not trees))
    has_others = not trees and any(authored_files(base / folder) for folder in (config.journeys, config.packs))
    if needs_trees and not scenarios and not has_others:
        mend = "start with `treeaccept init` or `treeaccept draft`, or name their folder with --trees"
        raise refuse(label(trees_at, base), None, f"has no scenario trees; {mend}")
    named = {"--trees": trees, "--families": families}
    options = [word for flag, path in named.items() if path for word in (flag, as_argument(Path(path), base))]
    options += [word for name in plugins for word in ("--plugin", name)]
    own_readers = load_readers(plugins, readers)
    return Project(base, config, trees_at, families_at, scenarios, all_checks, own_readers, options, has_others)


def _families_for(trees: Path, root: Path, config: Config) -> Path:
    if config.families:
        return root / config.families
    beside = trees.parent / "paraphrase_families"
    return beside if beside.is_dir() else root / "paraphrase_families"


@dataclass
class Project:
    root: Path
    config: Config
    trees: Path
    families: Path
    scenarios: dict[str, Scenario]
    checks: Checks
    readers: list[Reader]  # the user's own
    options: list[str]  # how a command finds the same project
    has_journeys_or_packs: bool

    @cached_property
    def rules(self) -> Rules:
        opinions = read_opinions(self.out / OPINIONS_FILE).that_count()
        return Rules(self.scenarios, self.config, opinions_in(self.reviews_file), opinions)

    @cached_property
    def known(self) -> list[Entry]:
        return load_known(self.root)

    @property
    def reviews_file(self) -> Path:
        return self.out / REVIEWS_FILE

    @property
    def out(self) -> Path:
        return self.root / self.config.out

    @without_gc()
    def judge(
        self,
        *results: AnyPath,
        scenarios: Collection[str] = (),
        format: str | None = None,
        jobs: int | None = None,
        cluster: str | None = None,
        progress: Progress | None = None,
        findings: bool = False,
        more_examples: MoreExamples | None = None,
    ) -> Result:
        """Judges files and folders of results; by default, `reports/turns` and `reports/runs`.

        With `findings`, the result keeps each single one.
        """
        named = named_results(results, self.root, self.config)
        files = local_files(named)
        others = Others()
        if self._may_have_runs(files):
            files, others = judge_others(files, self.root, self.config, self.scenarios)
        scratch = TemporaryDirectory(prefix="treeaccept-") if findings and not cluster else None
        log = FindingLog(Path(scratch.name) if scratch else None, scenarios) if findings else None
        known = ids_in_force(self.known)
        judge = partial(tally_conversations, self.rules, self.checks, log=log, more_examples=more_examples, known=known)
        sources = without_samples(sources_of(files, named, self.root))
        tally = do_job(Job(judge, self.config.read, format, self.readers), sources, jobs, cluster, progress)
        names = [name_of_results(name, self.root) for name in named]
        arguments = [self._as_argument(name) for name in named if results] + (["--format", format] if format else [])
        result = self._result(tally, others, scenarios, ", ".join(names), arguments)
        recorded = [name for name in named if isinstance(name, Path)] + ([] if results else [self.out / RUNS])
        result.inputs = self._inputs(recorded)
        if scratch:
            weakref.finalize(result.findings, scratch.cleanup)  # its files last as long as they can be read
        return result

    @without_gc()
    def judge_turns(
        self, turns: Iterable[Mapping[str, Any]], *, scenarios: Collection[str] = (), findings: bool = False
    ) -> Result:
        """Judges turn results given as dicts, against the trees alone. In messages, the first is `<turns>:1`."""
        tally = self._tally(turns, FindingLog(None, scenarios) if findings else None)
        result = self._result(tally, Others(), scenarios, _IN_MEMORY, [])
        result.inputs = self._inputs([])
        return result

    def _as_argument(self, results: Path | str) -> str:
        return as_argument(results, self.root) if isinstance(results, Path) else name_of_results(results, self.root)

    def _inputs(self, recorded: list[Path]) -> Inputs:
        names = (*NAMES, KNOWN_FILE, self.config.journeys, self.config.profiles, self.config.packs)
        written = [self.trees, self.families, *(self.root / name for name in names)]
        return Inputs(self.root, [*written, self.reviews_file, self.out / OPINIONS_FILE, *recorded])

    def diagnose(self, turns: Iterable[Mapping[str, Any]]) -> list[str]:
        """What is wrong in these turns themselves, whatever they leave uncovered."""
        return diagnosis(self._tally(turns), self.checks)

    def _tally(self, turns: Iterable[Mapping[str, Any]], log: FindingLog | None = None) -> Tally:
        read = (turn_from_python(turn, _IN_MEMORY, number) for number, turn in enumerate(turns, 1))
        conversations = conversations_of(read, _IN_MEMORY)
        return tally_conversations(self.rules, self.checks, conversations, log, known=ids_in_force(self.known))

    @without_gc()
    def mutate(self, *results: AnyPath, scenarios: Collection[str] = (), format: str | None = None) -> "Mutation":
        """Plants faults in copies of the passing conversations, and tells which of them the trees would miss."""
        from treeaccept.mutation.mutating import mutate

        if not self.scenarios:
            raise refuse(label(self.trees, self.root), None, "has no scenario trees, and only those can be mutated")
        names = (name_of_results(name, self.root) for name in named_results(results, self.root, self.config))
        chosen, conversations = self.chosen(scenarios), self.conversations(*results, format=format)
        rules = self.rules.without_opinions()  # a mutant has none, and would seem caught for that alone
        return mutate(rules, self.checks, chosen, conversations, ", ".join(names))

    def turns(self, *results: AnyPath, format: str | None = None) -> Iterator[dict[str, Any]]:
        """The turns of any results as native records, tagged as they were bound, and without credentials."""
        return bound_turns(self.rules, self.conversations(*results, format=format))

    def conversations(self, *results: AnyPath, format: str | None = None) -> Iterator[Conversation]:
        return read_sources(self.sources(*results), self.config.read, format, self.readers)

    def sources(self, *results: AnyPath) -> Sequence[Source]:
        named = named_results(results, self.root, self.config)
        files = local_files(named)
        if self._may_have_runs(files):
            files = turn_files(files, self.root, self.config)
        return without_samples(sources_of(files, named, self.root))

    def _may_have_runs(self, files: list[Path]) -> bool:
        return self.has_journeys_or_packs or any(file.name in (RUN, OBSERVATION) for file in files)

    def chosen(self, names: Collection[str], others: Collection[str] = ()) -> list[Scenario]:
        """The named trees, or all. `others` are the ids of scenarios that are not trees."""
        known = [*self.scenarios, *others]
        for name in sorted(set(names).difference(known)):
            raise refuse("--scenario", None, f"there is no scenario `{name}`; {suggest(name, known)}")
        return [scenario for name, scenario in self.scenarios.items() if name in names or not names]

    def _result(
        self, tally: Tally, others: Others, names: Collection[str], source: str, arguments: list[str]
    ) -> Result:
        judged = judge_trees(self.chosen(names, others.judged), tally, self.rules, self.checks)
        known = known_of(self.known, tally.known)
        for tree in judged:
            tree.result.known = [one.listing for one in known if one.status != "expired"]
        judged += [found for name, found in others.judged.items() if name in names or not names]
        if not tally.turns and not others.has_results:
            raise refuse(source, None, "has no turn results; run the dialogue tests first, or name their output")
        texts = unmatched(self.scenarios.values(), tally.context_texts)
        result = Result(judged, self.checks, tally.turns, tally.context_turns, texts, others.warnings, tally.log)
        result.idle, result.known = tally.idle, known
        result.warnings = [*result.warnings, *(one.line for one in known if one.status != "known")]
        for task in result.tasks:
            families = [word for family in task.failing_families for word in ("--family", family)]
            command = ["treeaccept", "run", *arguments, *self.options, "--task", task.id, *families]
            task.check_command = shlex.join(command)
        return result
