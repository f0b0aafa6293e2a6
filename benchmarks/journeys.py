"""Judging many runs of a journey, and binding a large video."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

from measure import REPOSITORY, TREEACCEPT, measure, show

RUNS = 1_000
VIDEO_MEGABYTES = 1_024


def write_runs(root: Path) -> None:
    """The example's two runs in turn, each in its own folder with a screenshot and a log."""
    shutil.copytree(REPOSITORY / "examples" / "journeys", root, ignore=shutil.ignore_patterns("reports"))
    samples = sorted(REPOSITORY.glob("examples/journeys/reports/runs/*/run.json"))
    for number in range(RUNS):
        folder = root / "reports" / "runs" / str(number)
        folder.mkdir(parents=True)
        shutil.copy(samples[number % len(samples)], folder)
        (folder / "order.png").write_bytes(b"\x89PNG")
        (folder / "events.jsonl").write_text('{"type": "click"}\n' * 20)


def write_video(root: Path) -> list[str]:
    """Adds a video to the example's observation, and gives the arguments that bind it."""
    shutil.copytree(REPOSITORY / "examples" / "packs", root)
    run = root / "reports" / "runs" / "first"
    digest, megabyte = hashlib.sha256(), bytes(range(256)) * 4096
    with (run / "video.webm").open("wb") as video:
        for _ in range(VIDEO_MEGABYTES):
            video.write(megabyte)
            digest.update(megabyte)
    seen = json.loads((run / "observation.json").read_bytes())
    film = {"id": "film", "path": "video.webm", "kind": "video", "sha256": digest.hexdigest()}
    seen["artifacts"].append(seen["artifacts"][0] | film)
    (run / "observation.json").write_text(json.dumps(seen))
    revision = seen["subject"]["source_revision"]
    return ["bind", "packs/notes.yaml", "--revision", revision, "--fixture", "one-note", "--run", str(run)]


with tempfile.TemporaryDirectory() as scratch:
    journeys, packs = Path(scratch, "journeys"), Path(scratch, "packs")
    write_runs(journeys)
    judged = measure([*TREEACCEPT, "run"], journeys, exits=[1])
    assert f"of {RUNS} runs" in judged.output
    bound = measure([*TREEACCEPT, *write_video(packs)], packs, exits=[0])
rows = [(f"judge {RUNS:,} journey runs", *judged[:2]), (f"bind a video of {VIDEO_MEGABYTES:,} MB", *bound[:2])]
show("Journeys and packs", ("work", "seconds", "peak MB"), rows)
