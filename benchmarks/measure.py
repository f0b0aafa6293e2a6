"""Timing whole processes, and printing what was measured."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

REPOSITORY = Path(__file__).parent.parent
TREEACCEPT = (sys.executable, "-m", "treeaccept")


class Measured(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str
    processor_seconds: float  # of all its processes


def measure(command: Sequence[object], cwd: Path, exits: Sequence[int] = (0, 1), repeat: int = 3) -> Measured:
    """The quickest of several runs."""
    return min(_run_once([str(word) for word in command], cwd, exits) for _ in range(repeat))


def _run_once(command: list[str], cwd: Path, exits: Sequence[int]) -> Measured:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode()
    if process.returncode not in exits:
        raise SystemExit(f"{' '.join(command)} exited {process.returncode}:\n{text[-2000:]}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Measured(seconds, megabytes, text, usage.ru_utime + usage.ru_stime)


def show(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n{tabulate(rows, headers, 'github', floatfmt='.2f', intfmt=',')}", flush=True)
