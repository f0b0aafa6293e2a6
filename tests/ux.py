"""Builders of a journey, a pack and their runs, written into the current folder."""

import hashlib
import json
from pathlib import Path

from support import jsonl, patched

REVISION = "ab12" * 10
SUBJECT = {"repository": "example/notes", "source_revision": REVISION}
DIMENSIONS = ["effectiveness", "usability", "simplicity", "clarity", "feel"]
OBSERVED = Path("reports/runs/seen")
BIND = ("bind", "packs/notes.json", "--revision", REVISION, "--fixture", "one-note", "--run", OBSERVED)

PROFILE = {"id": "clerk", "name": "Clerk", "role": "Clerk", "perspective": "Chases invoices."}
SHOWN = {"id": "shown", "statement": "The reminder is listed.", "severity": "critical", "requiredEvidence": ["url"]}
TWICE = {"id": "twice", "statement": "Two reminders are listed."}
LOCKED = {"id": "locked", "statement": "The clerk cannot sign in.", "severity": "minor"}
JOURNEY = {
    "id": "remind",
    "title": "Send a reminder",
    "app": {"name": "Ledger", "baseUrl": "http://localhost:3000/home", "allowedOrigins": ["http://localhost:3000"]},
    "testerProfile": "clerk",
    "objective": "Remind a payer.",
    "tasks": [{"id": "send", "instruction": "Send a reminder."}],
    "passCriteria": [SHOWN],
    "failCriteria": [TWICE],
    "blockerCriteria": [LOCKED],
}

STEP = {"id": "save", "action": "Save it.", "assertions": ["It is stored."], "evidence_required": ["screenshot"]}
BUDGET = {"max_actions": 4, "max_seconds": 60, "max_judge_calls": 1, "max_retries": 1}
PLANNED = {
    "id": "keep",
    "goal": "Keep a draft.",
    "fixture_ref": "one-note",
    "preconditions": ["There is a note."],
    "steps": [STEP],
    "rubric_dimensions": DIMENSIONS,
    "budget": BUDGET,
}
PACK = {
    "schema": "ux-scenario-pack/0",
    "pack_id": "notes",
    "status": "draft",
    "authority": "advisory",
    "gate_eligible": False,
    "local_only": True,
    "subject": SUBJECT,
    "journeys": [PLANNED],
}
CLICK = {"step": "save", "attempt": 1, "actor": "user", "action": "click Save"}
FILES = {
    "log": ("actions.jsonl", "action_log"),
    "state": ("state.json", "persisted_state"),
    "shot": ("shots/save.png", "screenshot"),
    "film": ("save.webm", "video"),
}


def save(path, value):
    """Text as it is, anything else as JSON."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value, indent=1), encoding="utf-8")
    return path


def loaded(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def altered(value, changes):
    """A copy with the values at these dotted paths replaced; None removes one, and the next index appends."""
    value = json.loads(json.dumps(value))
    for path, new in changes.items():
        *above, last = [int(key) if key.isdigit() else key for key in path.split(".")]
        inner = value
        for key in above:
            inner = inner[key]
        if new is None:
            del inner[last]
        elif isinstance(inner, list):
            inner[last : last + 1] = [new]
        else:
            inner[last] = new
    return value


def write_journey(**changes):
    save("profiles/clerk.json", PROFILE)
    return save("journeys/remind.json", patched(JOURNEY, **changes))


def write_run(name="one", top=(), verdict=(), **criteria):
    """A run that calls itself passed. A keyword changes that criterion's assessment; None leaves it out."""
    healthy = {"shown": {"result": "met", "evidence": {"url": "/sent"}}, "twice": {}, "locked": {}}
    assessed = [
        patched({"id": key, "result": "not-met", "explanation": "Seen."} | healthy.get(key, {}), **change)
        for key, change in ({key: {} for key in healthy} | criteria).items()
        if change is not None
    ]
    run = {"schemaVersion": "0.1", "runId": name, "journeyId": "remind", "testerProfileId": "clerk", "costUsd": 1}
    run |= {"runStatus": "completed", "verdict": {"status": "passed", "criteria": assessed, **dict(verdict)}}
    return save(f"reports/runs/{name}/run.json", patched(run, **dict(top)))


def finding(severity="S3", **changes):
    found = {"id": "f1", "step": "save", "dimension": "clarity", "severity": severity, "confidence": "low"}
    return found | {"evidence_sufficient": True, "summary": "The label is vague.", "artifacts": ["shot"]} | changes


def write_observation(changes=(), log=(CLICK,), pack=()):
    """A pack and a run of it in which all passes. `changes` and `pack` are for `altered`."""
    save("packs/notes.json", altered(PACK, dict(pack)))
    artifacts = []
    for name, (path, kind) in FILES.items():
        file = save(OBSERVED / path, jsonl(log) if name == "log" else f'{{"bytes of": "{name}"}}')
        digest = hashlib.sha256(file.read_bytes()).hexdigest()
        artifacts.append({"id": name, "path": path, "kind": kind, "sha256": digest, "method": "test"})
    observation = {
        "format": 1,
        "pack_id": "notes",
        "journey_id": "keep",
        "subject": SUBJECT,
        "observer": {"actions": 2, "seconds": 9.5, "judge_calls": 1, "retries": 0, "repairs": []},
        "artifacts": [artifact | {"source_revision": REVISION} for artifact in artifacts],
        "steps": [{"id": "save", "artifacts": ["shot"], "outcomes": [{"status": "pass", "reason": "Stored once."}]}],
        "dimensions": [{"dimension": name, "outcome": "pass", "artifacts": list(FILES)} for name in DIMENSIONS],
        "findings": [],
        "judge": [{"step": "save", "opinion": "Easy to see."}],
    }
    return save(OBSERVED / "observation.json", altered(observation, dict(changes)))


def rows_of(scenario):
    [found] = [s for s in loaded("reports/scenario_acceptance_matrix.json")["scenarios"] if s["id"] == scenario]
    return {row["id"]: row for row in found["rows"]}


def priorities():
    return {task["target"]: task["priority"] for task in loaded("reports/routing.json")["tasks"]}
