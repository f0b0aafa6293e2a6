"""The pytest plugin's hooks. Nothing else of ours is imported until a project uses it."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

# What a test played or recorded. It travels on the test's report, which is how it leaves an xdist worker.
PLAYED = pytest.StashKey[dict[str, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("treeaccept_root", "The folder of the treeaccept project, from the rootdir.", default=".")
    parser.addini("treeaccept_plan", "Play the plan against the `assistant` fixture.", type="bool", default=True)
    parser.addoption("--treeaccept-gate", action="store_true", help="Fail the session if the verdict is not accepted.")


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Gatherer(config))


def project_root(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini("treeaccept_root"))


def _plays_plan(config: pytest.Config, assistant: object) -> bool:
    return (
        (hasattr(assistant, "_fixture_function_marker") or hasattr(assistant, "_pytestfixturefunction"))
        and config.getini("treeaccept_plan")
        and any((project_root(config) / name).exists() for name in ("paraphrase_families", "treeaccept.yaml"))
    )


def _conftest_plays_plan(config: pytest.Config, file: Path) -> bool:
    conftest = config.pluginmanager.get_plugin(str(file)) if file.name == "conftest.py" else None
    return _plays_plan(config, getattr(conftest, "assistant", None))


@pytest.fixture
def record_turn(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Records a turn result, from a dict or keywords. The test is one conversation, unless they name several."""
    from treeaccept.pytest_plugin.recorder import Recorder

    return Recorder(request.node.nodeid, request.node.stash.setdefault(PLAYED, {"turns": []})["turns"])


def pytest_sessionstart(session: pytest.Session) -> None:
    """A `conftest.py` above the `testpaths` gives fixtures, but would never be collected."""
    config = session.config
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS:
        above = {folder / "conftest.py" for arg in config.args for folder in (config.rootpath / arg).parents}
        config.args += [str(file) for file in sorted(above) if _conftest_plays_plan(config, file)]


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    if _conftest_plays_plan(parent.config, file_path):
        from treeaccept.pytest_plugin.planned import Conversations

        return [Conversations.from_parent(parent, path=file_path)]  # alone: pytest would import a named file again
    return collectors


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
    if name == "assistant" and isinstance(collector, pytest.Module) and _plays_plan(collector.config, obj):
        from treeaccept.pytest_plugin.planned import planned_tests

        return planned_tests(collector)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if report.when == "teardown" and PLAYED in item.stash:
        report.treeaccept = item.stash[PLAYED]
    return report


class _Gatherer:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.played: dict[str, dict[str, Any]] = {}
        self.summary = ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "treeaccept"):
            self.played[report.nodeid] = report.treeaccept

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.played:
            from treeaccept.pytest_plugin.finish import finish

            self.summary, passed = finish(self.config, self.played)
            if not passed and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.summary:
            terminalreporter.section("treeaccept")
            terminalreporter.write_line(self.summary)
