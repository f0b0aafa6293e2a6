"""Logs to the files of a first tree, for each scenario that they show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from treeaccept.authoring.creating import refuse_known
from treeaccept.authoring.draft import TreeDraft
from treeaccept.authoring.draft_agent import AgentDraft
from treeaccept.authoring.draft_tools import guessed_tools, settings_with
from treeaccept.authoring.tool_use import is_agents_log
from treeaccept.authoring.visits import by_scenario, visits_in
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import refuse
from treeaccept.files import create_files, file_name, write_files
from treeaccept.judging import tally_conversations
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath
from treeaccept.project import Project
from treeaccept.settings import config_file
from treeaccept.tree.loading import load_scenarios
from treeaccept.verdict.finding_log import FindingLog


def draft_trees(project: Project, results: Sequence[AnyPath], default_id: str, format: str | None) -> list[Path]:
    """Writes the new files, adds the guesses about tools to the settings, and returns all that it wrote."""
    files: dict[Path, bytes] = {}
    observed: list[Dialogue] = []
    for name, conversations in by_scenario(project.conversations(*results, format=format), default_id).items():
        dialogues = [observe(conversation, project.rules.conventions) for conversation in conversations]
        observed += dialogues
        for folder, text in _drafted(project, name, conversations, dialogues):
            refuse_known(project, name)
            files[folder / f"{file_name(name)}.yaml"] = text.encode()
    if not files:
        source = ", ".join(map(str, results or project.config.results))
        mend = "a tree needs two different nodes, intents or capabilities in one conversation; see `treeaccept turns`"
        raise refuse(source, None, f"shows no follow-up: {mend}")
    settings, tools = config_file(project.root), guessed_tools(observed, project.config.tools)
    if not tools:
        return create_files(files)
    with_tools = settings_with(settings, tools)
    created = create_files(files)
    write_files({settings.resolve(): with_tools})  # through a link, if it is one
    return [*created, settings]


def _drafted(
    project: Project, name: str, conversations: list[Conversation], dialogues: list[Dialogue]
) -> Iterator[tuple[Path, str]]:
    """The folder and the text of each file."""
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
