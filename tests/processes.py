"""Runs a module as `python -m` would, in a process that has its slow imports behind it."""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["pytest", "anyio.pytest_plugin", "xdist.plugin", "networkx", "treeaccept.cli", "treeaccept.pytest_plugin.finish"]
)


def run_module(name, *words, cwd=".", **variables):
    """The exit status, and all that was printed."""
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as printed:
        place = (Path(cwd).absolute(), os.environ | variables, printed.name)
        process = _PROCESSES.Process(target=_run, args=([name, *words], *place))
        process.start()
        process.join(120)
        process.kill()
        return process.exitcode, printed.read()


def _run(command, folder, variables, printed):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv, sys.dont_write_bytecode = command, True
    sys.path.insert(0, str(folder))
    with open(printed, "w") as file:
        os.dup2(file.fileno(), sys.stdout.fileno())
        os.dup2(file.fileno(), sys.stderr.fileno())
    runpy.run_module(command[0], run_name="__main__", alter_sys=True)
