"""Logs to the files of a first tree, for each scenario that they show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from treeaccept.authoring.creating import refuse_known
from treeaccept.authoring.draft import TreeDraft
from treeaccept.authoring.draft_agent import AgentDraft
from treeaccept.authoring.tool_use import is_agents_log
from treeaccept.authoring.visits import by_scenario, visits_in
from treeaccept.dialogue.observation import observe
from treeaccept.errors import refuse
from treeaccept.files import create_files, file_name
from treeaccept.judging import tally_conversations
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath
from treeaccept.project import Project
from treeaccept.tree.loading import load_scenarios
from treeaccept.verdict.finding_log import FindingLog


def draft_trees(project: Project, results: Sequence[AnyPath], default_id: str, format: str | None) -> list[Path]:
    files: dict[Path, bytes] = {}
    for name, conversations in by_scenario(project.conversations(*results, format=format), default_id).items():
        for folder, text in _drafted(project, name, conversations):
            refuse_known(project, name)
            files[folder / f"{file_name(name)}.yaml"] = text.encode()
    if not files:
        source = ", ".join(map(str, results or project.config.results))
        mend = "a tree needs two different nodes, intents or capabilities in one conversation; see `treeaccept turns`"
        raise refuse(source, None, f"shows no follow-up: {mend}")
    return create_files(files)


def _drafted(project: Project, name: str, conversations: list[Conversation]) -> Iterator[tuple[Path, str]]:
    """The folder and the text of each file."""
    dialogues = [observe(conversation, project.rules.conventions) for conversation in conversations]
    if is_agents_log(dialogues):
        agent = AgentDraft(name, dialogues, project.rules.labels)
        agent.add_conditions(partial(_findings_under, project, conversations))
        if agent.can_be_judged:
            yield project.trees, agent.tree_yaml()
            return
    observed = visits_in(dialogues, project.rules)
    if observed.steps:
        draft = TreeDraft(name, observed)
        yield project.trees, draft.tree_yaml()
        if not observed.is_free_talk:
            yield project.families, draft.wordings_yaml()


def _findings_under(project: Project, conversations: list[Conversation], tree: str) -> list[bytes]:
    with TemporaryDirectory() as folder:
        file = Path(folder, "draft.yaml")
        file.write_text(tree, encoding="utf-8")
        trial = replace(project, scenarios=load_scenarios([file], [], Path(folder), project.checks.keys))
    log = tally_conversations(trial.rules, trial.checks, conversations, FindingLog(None)).log
    return list(log.lines()) if log else []
