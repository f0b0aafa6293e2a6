"""Logs to the files of a first tree for each scenario, and to guesses about their tools in treeaccept.yaml."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from treeaccept.authoring.creating import refuse_known
from treeaccept.authoring.draft import TreeDraft
from treeaccept.authoring.draft_agent import AgentDraft, is_agents_log
from treeaccept.authoring.draft_cases import case_file, conversation_at
from treeaccept.authoring.visits import by_scenario, visits_in
from treeaccept.authoring.yaml_text import flow
from treeaccept.dialogue.observation import Dialogue, observe
from treeaccept.dialogue.tools import Tool
from treeaccept.errors import InputError, refuse, unreadable
from treeaccept.files import create_files, file_name, write_files
from treeaccept.judging import tally_conversations
from treeaccept.logs.turn import Conversation
from treeaccept.paths import AnyPath
from treeaccept.privacy import mask_credentials
from treeaccept.project import Project
from treeaccept.settings import config_file
from treeaccept.text import spelling
from treeaccept.tree.document import parse_document
from treeaccept.tree.loading import load_scenarios
from treeaccept.verdict.finding_log import FindingLog

_LONGEST_NAME = 200
_BOM = "\ufeff"
_SOURCES = {"schema": "by its schema", "name": "by its name"}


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
        if project.trees / f"{file_name(name)}.yaml" in files:
            files |= case_file(project, name, (one for one in conversations if one.gold))
    if not files:
        source = ", ".join(map(str, results or project.config.results))
        mend = "a tree needs two different nodes, intents or capabilities in one conversation; see `treeaccept turns`"
        raise refuse(source, None, f"shows no follow-up: {mend}")
    settings, tools = config_file(project.root), _guessed_tools(observed, project.config.tools)
    if not tools:
        return create_files(files)
    with_tools = _settings_with(settings, tools)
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
        file.write_text(tree.replace("<fill in:", "<"), encoding="utf-8")  # a placeholder would be refused
        trial = replace(project, scenarios=load_scenarios([file], [], Path(folder), project.checks.keys))
    log = tally_conversations(trial.rules, trial.checks, conversations, FindingLog(None)).log
    return list(log.lines()) if log else []


def _guessed_tools(dialogues: Iterable[Dialogue], listed: Collection[str]) -> list[Tool]:
    """The tools that ran, by name, but for those that are `listed` in the settings or known from a tree."""
    guesses: dict[str, list[Tool]] = defaultdict(list)
    known = set(map(spelling, listed))
    for dialogue in dialogues:
        for call in (call for observation in dialogue.observations for call in observation.calls or ()):
            guesses[call.name].append(call.tool)
    tools = (_best(guesses[name]) for name in sorted(guesses) if _can_be_written(name) and spelling(name) not in known)
    return [tool for tool in tools if tool.known_by in _SOURCES]


def _can_be_written(name: str) -> bool:
    return bool(name.strip()) and len(name) <= _LONGEST_NAME and mask_credentials(name) == name


def _best(guesses: list[Tool]) -> Tool:
    """A schema knows better than a name. Where schemas disagree, nothing tells."""
    best = [tool for tool in guesses if tool.known_by == "schema"] or guesses
    return best[0] if len({tool.does for tool in best}) == 1 else Tool(best[0].name, None, "schema")


def _settings_with(file: Path, tools: list[Tool]) -> bytes:
    """The file with these tools put in, and every byte of it kept."""
    try:
        written = file.read_bytes().decode() if file.exists() else ""
    except OSError as error:
        raise unreadable(file.name, error) from None
    text = written.removeprefix(_BOM)
    place, addition = _insertion(text, tools)
    changed = text[:place] + addition.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[place:]
    if not _only_adds(text, changed, tools):
        line = text.count("\n", 0, place) or 1
        mend = "write `tools:` on a line of its own, with each tool on a line below it"
        raise refuse(file.name, line, f"the log's tools cannot be added here, so nothing was written; {mend}")
    return (written.removesuffix(text) + changed).encode()


def _tool_lines(tools: Iterable[Tool], indent: int, comma: str = "") -> str:
    lines = []
    for tool in tools:
        note = _SOURCES[tool.known_by] if tool.does else "nothing tells; put read or write"
        lines.append(f"{' ' * indent}{flow(tool.name)}: {{does: {tool.does or ''}}}{comma}  # REVIEW: {note}\n")
    return "".join(lines)


def _insertion(text: str, tools: list[Tool]) -> tuple[int, str]:
    """Where to insert, and what: under `tools:` if the file has that key, and else at its end."""
    root = yaml.compose(text, yaml.BaseLoader)
    entries = root.value if isinstance(root, yaml.MappingNode) else []
    key, listed = next(((key, value) for key, value in entries if key.value == "tools"), (None, None))
    indent = entries[0][0].start_mark.column if entries else 0
    if getattr(listed, "flow_style", False):
        return _after_brace(text, listed), "\n" + _tool_lines(tools, indent + 2, ",") + " " * (indent + 2)
    if getattr(root, "flow_style", False):
        return _after_brace(text, root), "\n  tools: {\n" + _tool_lines(tools, 4, ",") + "  },\n  "
    if key is not None and listed is not None:
        place = text.find("\n", key.end_mark.index) + 1 or len(text)
        lines = _tool_lines(tools, listed.start_mark.column if listed.value else indent + 2)
    else:
        place = root.end_mark.index if root and entries else len(text)
        lines = " " * indent + "tools:\n" + _tool_lines(tools, indent + 2)
    return place, lines if text[place - 1 : place] in ("", "\n") else "\n" + lines


def _after_brace(text: str, mapping: Any) -> int:
    return text.index("{", mapping.start_mark.index) + 1


def _only_adds(before: str, after: str, tools: list[Tool]) -> bool:
    try:
        parse_document(after, "", is_json=False)
        old, new = (yaml.load(text, yaml.BaseLoader) or {} for text in (before, after))
    except (InputError, yaml.YAMLError):
        return False
    added = {tool.name: {"does": tool.does or ""} for tool in tools}
    old_tools = old.get("tools") or {}
    return isinstance(old_tools, dict) and bool(new == old | {"tools": old_tools | added})
