"""Logs to a first tree for each scenario, its cases, and guesses about its tools.

A log of an agent that acts gets a node for each tool (`agent`); any other, the steps that users took (`follow_ups`).
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from treeaccept.authoring.creating import refuse_known
from treeaccept.authoring.drafting.agent import agent_tree, is_agents_log
from treeaccept.authoring.drafting.cases import case_file, conversation_at
from treeaccept.authoring.drafting.follow_ups import FollowUpDraft
from treeaccept.authoring.drafting.tools import guessed_tools, settings_with
from treeaccept.authoring.drafting.visits import by_scenario, visits_in
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.errors import refuse
from treeaccept.files import create_files, file_name, write_files
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath
from treeaccept.project import Project
from treeaccept.settings import config_file


def draft_trees(project: Project, results: Sequence[AnyPath], default_id: str, format: str | None) -> list[Path]:
    """Writes the new files, adds the guesses about tools to the settings, and returns all that it wrote."""
    files: dict[Path, bytes] = {}
    observed: list[Dialogue] = []
    for name, conversations in by_scenario(project.conversations(*results, format=format), default_id).items():
        dialogues = [observe(conversation, project.rules.conventions) for conversation in conversations]
        observed += dialogues
        for folder, text in _drafted(project, name, conversations, dialogues).items():
            if name != default_id and name in project.scenarios:
                message = f"is the tree `{name}`, which the log's turns name as their scenario; draft in another folder"
                raise refuse(project.scenarios[name].path, None, message)
            refuse_known(project, name)
            files[folder / f"{file_name(name)}.yaml"] = text.encode()
        if project.trees / f"{file_name(name)}.yaml" in files:
            files |= case_file(project, name, (one for one in conversations if one.gold))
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


def draft_cases(
    project: Project, results: Sequence[AnyPath], line: int | None, tree: str | None, format: str | None
) -> list[Path]:
    """Writes the cases that the trees lack: of all the conversations, or of the one at this line."""
    source = ", ".join(map(str, results or project.config.results))
    conversations: Iterable[Conversation] = project.conversations(*results, format=format)
    if line is not None:
        conversations = [conversation_at(conversations, line, source)]
    only = next(iter(project.scenarios)) if len(project.scenarios) == 1 else ""
    files: dict[Path, bytes] = {}
    for name, own in by_scenario(conversations, tree or only).items():
        if name not in project.scenarios:
            mend = "name one with --id" if project.scenarios else "write one first with `treeaccept draft LOG`"
            raise refuse(source, line, f"cases belong to a tree, and none is known for these; {mend}")
        files |= case_file(project, name, own)
    if not files:
        why = "the tree has them all, or the conversations were cut off, record no calls or have personal ids"
        raise refuse(source, line, f"gives no new case: {why}; nothing was written")
    return create_files(files)


def _drafted(
    project: Project, name: str, conversations: list[Conversation], dialogues: list[Dialogue]
) -> dict[Path, str]:
    """The text of each file, by its folder. Empty if the log shows no follow-up."""
    if is_agents_log(dialogues) and (tree := agent_tree(project, name, conversations, dialogues)):
        return {project.trees: tree}
    observed = visits_in(dialogues, project.rules)
    if not observed.steps:
        return {}
    draft = FollowUpDraft(name, observed)
    wordings = {} if observed.is_free_talk else {project.families: draft.wordings_yaml()}
    return {project.trees: draft.tree_yaml()} | wordings
