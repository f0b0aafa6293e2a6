"""Starting, drafting and linting a project's files."""

import runpy
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from treeaccept import author
from treeaccept.api.project import Project, load_project
from treeaccept.files import create_files, file_name
from treeaccept.model.errors import refuse
from treeaccept.model.paths import AnyPath, visible_files

STARTERS = Path(author.__file__).parent / "starter"


def starter_files(name: str, into: Path) -> dict[Path, bytes]:
    files = (file for file in visible_files(STARTERS / name) if "__pycache__" not in file.parts)
    return {into / file.relative_to(STARTERS / name): file.read_bytes() for file in files}


def init_project(folder: Path) -> list[Path]:
    """The sample results are played as `drive` would play them, so that the first real `drive` replaces them."""
    from treeaccept.live.drive import Drive
    from treeaccept.live.function import calling
    from treeaccept.live.plan import plan_scenarios
    from treeaccept.read.mapping import Paths

    planned = plan_scenarios(load_project(STARTERS / "tree").scenarios.values()).conversations
    assistant = runpy.run_path(str(STARTERS / "tree" / "sample_assistant.py"))["reply"]
    with TemporaryDirectory() as scratch:
        drive = Drive(Path(scratch), planned, planned, Paths({}))
        drive.run(calling(assistant, timeout=60))
        results = {folder / "reports" / "turns" / file.name: file.read_bytes() for file in drive.files}
    return create_files(starter_files("tree", folder) | results)


def draft_trees(project: Project, results: Sequence[AnyPath], name: str, format: str | None) -> list[Path]:
    from treeaccept.author.draft import Draft
    from treeaccept.author.observe import observe

    found = observe(project.conversations(*results, format=format), project.rules.labels, name)
    drafts = [Draft(name, observed) for name, observed in found.items() if observed.steps]
    if not drafts:
        source = ", ".join(map(str, results or project.config.results))
        mend = "a tree needs two different nodes, intents or capabilities in one conversation; see `treeaccept turns`"
        raise refuse(source, None, f"shows no follow-up: {mend}")
    files = {}
    for draft in drafts:
        if draft.name in project.scenarios:
            raise refuse(
                project.scenarios[draft.name].path, None, f"is the tree `{draft.name}` already; draft in another folder"
            )
        files[project.trees / f"{file_name(draft.name)}.yaml"] = draft.tree_yaml().encode()
        files[project.families / f"{file_name(draft.name)}.yaml"] = draft.wordings_yaml().encode()
    return create_files(files)
