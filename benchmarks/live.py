"""Driving a slow assistant, planning large DAGs, and what the pytest plugin costs."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import TREEACCEPT, measure, show

TURNS, DELAY, CONCURRENCY = 3000, 0.05, 32
ASSISTANT = f"""
import asyncio, time

def instant(request):
    return {{"answer": "Oak desk is here.", "state": {{"item": "Oak desk"}}, "evidence": [{{"item": "Oak desk"}}]}}

def plain(request):
    time.sleep({DELAY})
    return instant(request)

async def awaited(request):
    await asyncio.sleep({DELAY})
    return instant(request)

if __name__ == "__main__":
    import socket
    from aiohttp import web

    async def handle(request):
        return web.json_response(await awaited(await request.json()))

    app, listening = web.Application(), socket.create_server(("127.0.0.1", 0))
    app.router.add_post("/", handle)
    print(listening.getsockname()[1], flush=True)
    web.run_app(app, sock=listening, print=None)
"""
FIXTURE = "import bot, pytest\n\n@pytest.fixture\ndef assistant():\n    return bot.instant\n"
PYTEST = (sys.executable, "-m", "pytest", "-q")
FAMILIES = ("canonical", "colloquial", "ui_selected_object")


def write_project(root: Path, edges: list[tuple[int, int]], wordings: int = 1) -> Path:
    """Each node has this many canonical wordings, and one in each other family."""
    names = [f"n{number}" for number in range(max(target for _, target in edges) + 1)]
    nodes = {name: {"role": "critical_child", "meaning": name, "must_say": ["{item}"]} for name in names}
    nodes["n0"]["role"] = "root"
    links = [{"from": f"n{a}", "to": f"n{b}", "invariants": {"scope": ["item"]}} for a, b in edges]
    tree = {"id": "wide", "primary_path": names[:2], "anchors": {"item": "Oak desk"}, "nodes": nodes, "edges": links}
    texts = {
        name: {f: [f"{f} {name} {{item}} {n}" for n in range(wordings if f == "canonical" else 1)] for f in FAMILIES}
        for name in names
    }
    for folder, content in (("trees", tree), ("paraphrase_families", {"scenario": "wide", "wordings": texts})):
        (root / folder).mkdir(parents=True)
        (root / folder / "wide.yaml").write_text(json.dumps(content, indent=1))
    (root / "bot.py").write_text(ASSISTANT)
    return root


def write_chain(root: Path, conversations: int) -> Path:
    """Three turns each."""
    return write_project(root, [(0, 1), (1, 2)], conversations - len(FAMILIES) + 1)


def driving(root: Path) -> None:
    write_chain(root, TURNS // 3)
    ideal, rows = TURNS * DELAY / CONCURRENCY, []
    with subprocess.Popen([sys.executable, "bot.py"], cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = f"http://127.0.0.1:{server.stdout.readline().strip()}"
            for name, *target in (
                ("HTTP", "--http", url),
                ("async function", "--python", "bot:awaited"),
                ("plain function", "--python", "bot:plain"),
            ):
                done = measure([*TREEACCEPT, "drive", *target, "--concurrency", CONCURRENCY], root, exits=[0])
                assert f"Recorded {TURNS:,} of {TURNS:,}" in done.output and "failed" not in done.output, done.output
                rows.append((name, done.seconds, done.seconds / ideal))
        finally:
            server.terminate()
    title = f"{TURNS:,} turns of {DELAY * 1000:g} ms, {CONCURRENCY} at a time"
    show(title, ("assistant", "seconds", f"times the ideal of {ideal:.2f} s"), rows)


def planning(root: Path) -> None:
    chance, rows = random.Random(1), []
    for parents in (1, 3):
        edges = [(a, b) for b in range(1, 500) for a in chance.sample(range(b), min(b, parents))]
        done = measure([*TREEACCEPT, "plan"], write_project(root / str(parents), edges), exits=[0], repeat=5)
        rows.append((len(edges), done.output.partition("\n")[0], done.seconds))
    show("Planning 500 nodes", ("edges", "plan", "seconds"), rows)


def testing(root: Path) -> None:
    root.mkdir()
    (root / "test_one.py").write_text("def test_one(): pass")
    rows = [
        (name, measure([*PYTEST, *options], root, exits=[0], repeat=9).seconds)
        for name, *options in (("one test, plugin off", "-p", "no:treeaccept"), ("one test, plugin unused",))
    ]
    for count in (100, 1000):
        project = write_chain(root / str(count), count)
        (project / "conftest.py").write_text(FIXTURE)
        done = measure(PYTEST, project, exits=[0])
        assert f"{count} passed" in done.output, done.output
        rows.append((f"{count:,} planned conversations", done.seconds))
    show("The pytest plugin", ("session", "seconds", "times the first"), [(*row, row[1] / rows[0][1]) for row in rows])


with tempfile.TemporaryDirectory() as folder:
    for part in (driving, planning, testing):
        part(Path(folder, part.__name__))
