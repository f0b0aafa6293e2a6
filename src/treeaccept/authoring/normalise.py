"""A rough draft of a profile or a journey, made into a valid file."""

import re
from typing import Any

from treeaccept.errors import InputError
from treeaccept.files import json_bytes
from treeaccept.journeys.journey import Journey, Profile
from treeaccept.tree.convert import convert
from treeaccept.tree.document import parse_document

Draft = dict[str, Any]
_LISTS = ("permissions", "goals", "constraints", "preconditions", "tags")
_ITEMS = {
    "tasks": "instruction",
    "passCriteria": "statement",
    "failCriteria": "statement",
    "blockerCriteria": "statement",
}


def profile_json(name: str, draft: Draft, source: str) -> bytes:
    role = draft.get("role") or draft.get("name") or _titled(name)
    defaults = {
        "id": name,
        "name": _titled(name),
        "role": role,
        "perspective": f"Uses the app as a real {str(role).lower()} would, knowing nothing of how it is built.",
        "constraints": ["Use only the app's normal UI."],
    }
    return _checked(defaults | _listed(draft) | {"id": name}, Profile, source)


def journey_json(name: str, draft: Draft, profile: str, source: str) -> bytes:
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
