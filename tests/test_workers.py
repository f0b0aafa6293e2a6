"""One process, several, and a Dask cluster give the same bytes."""

import gzip
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import conversation, healthy, held, jsonl

import treeaccept


def mixed_turns(count, prefix=""):
    """Interleaved conversations: some lose a value, fail, skip a step or hold a context turn."""
    chance, turns = random.Random(count), []
    for number in range(count):
        faults = [
            {},
            {"supplier": {"state": held(date=f"2021-01-{1 + number % 28:02}")}},
            {"documents": {"state": held(item=None)}},
            {"stock": {"error": f"timeout {number % 7}"}},
        ]
        played = conversation(chance.choice(["canonical", "colloquial"]), f"{prefix}{number}", **chance.choice(faults))
        played = [*played[:: chance.choice([1, 1, 2])], {"conversation": f"{prefix}{number}", "user": "thanks"}]
        turns += [turn | {"turn": place} for place, turn in enumerate(played)]
    chance.shuffle(turns)
    return turns


def outputs(workspace, *arguments):
    done = workspace.run(*arguments, "--report", "reports/all.html")
    assert done.exit_code == 1, done.output
    return done.stdout, workspace.reports(), (workspace.root / "reports/all.html").read_bytes()


@pytest.mark.parametrize("jobs", [2, 3, 7])
def test_one_file_shared_out_gives_the_same_bytes(workspace, jobs):
    workspace.write(workspace.TURNS, "\n" + jsonl(mixed_turns(100)).replace("\n", "\n\n", 5))
    assert outputs(workspace, "--jobs", jobs) == outputs(workspace, "--jobs", 1)


def test_files_of_several_formats_are_each_counted_once(workspace):
    messages = [{"role": "user", "content": "hello " * 500}, {"role": "assistant", "content": "Hi."}]
    workspace.write("reports/turns/chat.jsonl", [{"messages": messages}] * 300)
    workspace.write("reports/turns/zipped.jsonl.gz", gzip.compress(jsonl(mixed_turns(30)).encode()))
    workspace.write("reports/turns/array.json", json.dumps(healthy()))
    assert outputs(workspace, "--jobs", 4) == outputs(workspace, "--jobs", 1)
    assert workspace.matrix()["turns"] == 300 + len(mixed_turns(30)) + len(healthy())


def test_a_csv_file_shared_out_gives_the_same_bytes(workspace):
    rows = ["conversation;node;user;answer;state.date"]
    for number in range(60):  # the id stands only on a conversation's first row
        rows += [f"c{number};stock;what is there;Oak desk is in stock;2020-03-31", f";supplier;who;Acme {number};"]
    workspace.write("reports/turns/sheet.csv", "\n".join(rows) + "\n")
    assert outputs(workspace, "--jobs", 3) == outputs(workspace, "--jobs", 1)
    assert workspace.matrix()["turns"] == 120


def test_bad_input_in_a_worker_names_its_line(workspace):
    turns = mixed_turns(50)
    turns[40]["state"] = "wrong"
    done = workspace.run("--jobs", 3, turns=turns)
    assert (done.exit_code, workspace.reports()) == (2, {})
    assert done.stderr.startswith("reports/turns/run.jsonl:41: ")


def test_progress_is_told_of_every_turn(workspace):
    workspace.write(workspace.TURNS, mixed_turns(200))
    told = []
    result = treeaccept.load_project().judge(jobs=1, progress=told.append)
    assert (len(told) > 1, sum(told)) == (True, result.turns)


def test_results_on_other_storage_are_read_by_url(workspace):
    storage = pytest.importorskip("fsspec").filesystem("memory")
    storage.pipe({"/logs/a.jsonl.gz": gzip.compress(jsonl(healthy()).encode()), "/logs/.draft": b"?"})
    for url in ("memory://logs", "memory://logs/*.gz", "memory://logs/a.jsonl.gz"):
        assert workspace.run(url).exit_code == 0
        assert workspace.matrix()["turns"] == len(healthy())
    missing = workspace.run("memory://nothing")
    assert (missing.exit_code, missing.stderr.startswith("memory://nothing: ")) == (2, True)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes on loopback. Gives a client and the workers by name."""
    distributed = pytest.importorskip("distributed")
    dask, started = [sys.executable, "-m", "dask"], []
    common = ["--scheduler-file", tmp_path / "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]

    def start(*words):
        started.append(subprocess.Popen([*dask, *words, *common], cwd=tmp_path.parent, stderr=subprocess.DEVNULL))
        return started[-1]

    try:
        start("scheduler", "--port", "0")
        workers = {name: start("worker", "--name", name, "--nthreads", "1", "--no-nanny") for name in ("one", "two")}
        with distributed.Client(
            scheduler_file=str(tmp_path / "scheduler.json"), timeout=60, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, workers
    finally:
        for process in started:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(workspace, cluster):
    client, workers = cluster
    text = jsonl(mixed_turns(50))
    for number in range(8):
        workspace.write(f"reports/turns/{number}.jsonl", text)
    outputs(workspace, "--jobs", 1)
    alone = workspace.reports()
    assert workspace.run("--cluster", client.scheduler.address).exit_code == 1
    assert workspace.reports() == alone

    command = [sys.executable, "-m", "treeaccept", "run", "--cluster", client.scheduler.address, "--out", "again"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        while not (busy := [address for address, tasks in client.processing().items() if tasks]):
            assert run.poll() is None, "the run ended before a worker could be killed"
            time.sleep(0.005)
        os.kill(workers[client.scheduler_info()["workers"][busy[0]]["name"]].pid, signal.SIGKILL)
    assert run.returncode == 1
    assert workspace.reports("again") == alone
    assert len(client.nthreads()) == 1


def test_a_cluster_gives_the_same_audit_and_is_given_up_once_its_workers_are_lost(workspace, cluster, cli, monkeypatch):
    def audited(*words):
        return cli("audit", *logs, "--report", "all.jsonl", *words).output, Path("all.jsonl").read_bytes()

    def kill_the_workers_once_they_work():
        while not any(client.processing().values()):
            time.sleep(0.005)
        for worker in workers.values():
            worker.kill()

    client, workers = cluster
    log = (Path(__file__).parents[1] / "examples/bookshop/log.jsonl").read_text(encoding="utf-8")
    logs = [workspace.write(f"{number}.jsonl", log) for number in range(3)]
    assert audited("--cluster", client.scheduler.address) == audited("--jobs", 1)

    monkeypatch.setattr("treeaccept.workers.WAIT_FOR_A_WORKER", 0.2)
    workspace.write(workspace.TURNS, jsonl(mixed_turns(3000)))
    threading.Thread(target=kill_the_workers_once_they_work, daemon=True).start()
    done = workspace.run("--cluster", client.scheduler.address)
    assert (done.exit_code, "no worker left" in done.stderr) == (2, True), done.output
    done = workspace.run("--cluster", client.scheduler.address)
    assert (done.exit_code, "with a worker" in done.stderr) == (2, True), done.output


SLOW_CHECK = """
import os, pathlib, time, treeaccept

class Slow(treeaccept.Check):
    name, stage, defect_class = "slow", treeaccept.Stage.VALUES, "field_mapping_gap"

    def run(self, step):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(60)
"""


def test_workers_end_with_their_parent(workspace):
    workspace.write(workspace.TURNS, mixed_turns(20))
    workspace.write("slow.py", SLOW_CHECK)
    command = [sys.executable, "-m", "treeaccept", "run", "--jobs", "2", "--plugin", "slow"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while len(list(workspace.root.glob("*.pid"))) < 2:
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
        assert run.communicate(timeout=20)[0] == b""  # the pipe closes only when no worker holds it


def test_windows_gets_no_more_processes_than_it_can_wait_for(workspace, monkeypatch):
    def pool(size, _, *start):
        sizes.append(size)
        return ProcessPoolExecutor(2, get_context("fork"), *start)

    sizes = []
    for number in range(70):
        workspace.write(f"reports/turns/{number}.jsonl", healthy())
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", pool)
    monkeypatch.setattr("treeaccept.workers.sys", SimpleNamespace(platform="win32", modules=sys.modules))
    done = workspace.run("--jobs", 128)
    assert (done.exit_code, sizes) == (0, [61]), done.output
