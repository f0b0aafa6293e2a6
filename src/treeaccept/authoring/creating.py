"""New files from the starters or from a rough draft: a project, a tree, a profile, a journey, and the skill."""

import re
import runpy
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from treeaccept.errors import InputError, refuse, unreadable
from treeaccept.files import create_files, file_name, json_bytes, json_line, write_files
from treeaccept.journeys.files import load_written
from treeaccept.journeys.journey import Journey, Profile
from treeaccept.logs.conversation_names import SAMPLE, PlayedName
from treeaccept.logs.records import parse_json
from treeaccept.paths import visible_files
from treeaccept.project import Project, load_project
from treeaccept.settings import load_config
from treeaccept.tree.convert import convert
from treeaccept.tree.document import Document, parse_document
from treeaccept.tree.loading import authored_files, load_each

STARTERS = Path(__file__).parent / "starter"
SKILL = "treeaccept-author/SKILL.md"  # in the package of a wheel; at the top of a checkout

Draft = dict[str, Any]
_LISTS = ("permissions", "goals", "constraints", "preconditions", "tags")
_ITEMS = {
    "tasks": "instruction",
    "passCriteria": "statement",
    "failCriteria": "statement",
    "blockerCriteria": "statement",
}


def starter_files(name: str, into: Path) -> dict[Path, bytes]:
    files = (file for file in visible_files(STARTERS / name) if "__pycache__" not in file.parts)
    return {into / file.relative_to(STARTERS / name): file.read_bytes() for file in files}


def init_project(folder: Path) -> list[Path]:
    """The sample results are named as such: the first `drive` replaces them, and they never count beside others."""
    from treeaccept.live.planner import plan_scenarios
    from treeaccept.live.play import Play
    from treeaccept.live.recording import as_lines, recording_file
    from treeaccept.logs.mapping import Paths

    project = load_project(STARTERS / "tree")
    [scenario] = project.scenarios.values()
    assistant = runpy.run_path(str(STARTERS / "tree" / "sample_assistant.py"))["reply"]
    samples = {}
    for planned in plan_scenarios([scenario]).conversations:
        play = Play(planned, project.rules, Paths({}))
        while not play.is_over:
            play.take_reply(assistant(play.request()))
        samples[str(PlayedName(planned.id, mark=SAMPLE))] = play.turns
    results = recording_file(folder / "reports" / "turns", scenario.id)
    return create_files(starter_files("tree", folder) | {results: as_lines(samples)})


def init_journeys(folder: Path) -> list[Path]:
    return create_files(starter_files("journeys", folder))


def new_tree(name: str, plugins: Sequence[str] = ()) -> list[Path]:
    project = load_project(needs_trees=False, plugins=plugins)
    refuse_known(project, name)
    files = {}
    for folder, starter in ((project.trees, "trees"), (project.families, "paraphrase_families")):
        text = (STARTERS / "tree" / starter / "orders.yaml").read_text(encoding="utf-8")
        renamed = re.sub(r"(?m)^(id|scenario): orders$", lambda key: f"{key[1]}: {json_line(name).strip()}", text)
        files[folder / f"{file_name(name)}.yaml"] = renamed.encode()
    return create_files(files)


def new_profile(name: str, draft: Path | None, flags: Draft) -> list[Path]:
    data = _profile_json(name, _drafted(draft, flags), str(draft or "the new profile"))
    return _create_in(load_config(Path()).profiles, name, data)


def new_journey(name: str, draft: Path | None, flags: Draft) -> list[Path]:
    config = load_config(Path())
    profiles = [found.value.id for found in load_written(authored_files(Path(config.profiles)), Profile, Path())]
    data = _journey_json(name, _drafted(draft, flags), (*profiles, "tester")[0], str(draft or "the new journey"))
    return _create_in(config.journeys, name, data)


def _create_in(folder: str, name: str, data: bytes) -> list[Path]:
    """The id may be taken by a file of another name."""
    documents: list[Document] = []
    load_each(authored_files(Path(folder)), Path(), documents.append)
    for document in documents:
        if (own := document.get("id")) and own.value == name:
            raise refuse(document.path, own.line, f"already has the id `{name}`; use another id")
    return create_files({Path(folder, f"{name}.json"): data})


def _drafted(file: Path | None, flags: Draft) -> Draft:
    try:
        draft = parse_json(file.read_bytes(), str(file), 1) if file else {}
    except OSError as error:
        raise unreadable(str(file), error) from None
    if not isinstance(draft, dict):
        raise refuse(str(file), 1, "is not a JSON object; write the draft as one")
    for key, value in flags.items():
        if isinstance(value, dict) and isinstance(draft.get(key), dict):
            draft[key] = draft[key] | value
        elif value:
            draft[key] = value
    return draft


def install_skill(folder: Path) -> list[Path]:
    """A copy that differs may hold someone's edits, so it is kept under another name."""
    package = Path(__file__).parent
    shipped = next(file for home in (package, package.parents[2]) if (file := home / "skills" / SKILL).is_file())
    file, content = folder / SKILL, shipped.read_bytes()
    present = file.read_bytes() if file.is_file() else None
    if present == content:
        return []
    copies = (file.with_name(f"{file.name}.{number}.bak") for number in count(1))
    contents = {next(copy for copy in copies if not copy.exists()): present} if present else {}
    contents[file] = content
    write_files(contents)
    return list(contents)


def refuse_known(project: Project, name: str) -> None:
    if not name.strip():
        raise refuse("ID", None, "is empty; give the tree a name")
    if name in project.scenarios:
        raise refuse(project.scenarios[name].path, None, f"is the tree `{name}` already; use another id or folder")


def _profile_json(name: str, draft: Draft, source: str) -> bytes:
    role = draft.get("role") or draft.get("name") or _titled(name)
    defaults = {
        "id": name,
        "name": _titled(name),
        "role": role,
        "perspective": f"Uses the app as a real {str(role).lower()} would, knowing nothing of how it is built.",
        "constraints": ["Use only the app's normal UI."],
    }
    return _checked(defaults | _listed(draft) | {"id": name}, Profile, source)


def _journey_json(name: str, draft: Draft, profile: str, source: str) -> bytes:
    """What the draft lacks is filled so that the file is valid, and `lint` then points at what is too generic."""
    title = draft.get("title") or _titled(name)
    objective = draft.get("objective") or title
    defaults: Draft = {
        "id": name,
        "title": title,
        "app": {},
        "testerProfile": profile,
        "objective": objective,
        "tasks": objective,
        "passCriteria": f"The app shows that this was done: {objective}",
        "failCriteria": "The task cannot be completed.",
    }
    journey = defaults | _listed(draft) | {"id": name}
    if isinstance(journey["app"], dict):
        journey["app"] = {"name": "App", "baseUrl": "http://localhost:3000"} | journey["app"]
    items = {key: _as_list(journey[key]) for key in _ITEMS if key in journey}
    taken = {str(item["id"]) for found in items.values() for item in found if isinstance(item, dict) and "id" in item}
    journey |= {key: [_with_id(item, _ITEMS[key], taken) for item in found] for key, found in items.items()}
    return _checked(journey, Journey, source)


def _titled(name: str) -> str:
    return re.sub(r"[-_.]+", " ", name).capitalize()


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _listed(draft: Draft) -> Draft:
    return {key: _as_list(value) if key in _LISTS else value for key, value in draft.items() if value is not None}


def _with_id(item: Any, text_key: str, taken: set[str]) -> Any:
    item = {text_key: item} if isinstance(item, str) else item
    if not isinstance(item, dict) or "id" in item:
        return item
    words = [
        word for word in re.findall(r"[a-z0-9]+", str(item.get(text_key)).lower()) if word not in ("a", "an", "the")
    ]
    stem = "-".join(words[:5]) or text_key
    name = next(name for name in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2))) if name not in taken)
    taken.add(name)
    return {"id": name} | item


def _checked(value: Draft, model: type, source: str) -> bytes:
    data = json_bytes(value)
    document = parse_document(data.decode(), source, is_json=True)
    convert(document, model, exact=True)
    if document.problems:  # the lines would be those of a file that was never written
        raise InputError(*(problem._replace(line=None) for problem in document.problems))
    return data
