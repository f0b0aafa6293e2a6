"""The pytest plugin's hooks. Nothing else of ours is imported until a project uses it."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

# What a test played or recorded. It travels on the test's report, which is how it leaves an xdist worker.
PLAYED = pytest.StashKey[dict[str, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("treeaccept_root", "The folder of the treeaccept project, from the rootdir.", default=".")
    parser.addoption("--treeaccept-gate", action="store_true", help="Fail the session if the verdict is not accepted.")


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Gatherer(config))


def project_root(config: pytest.Config) -> Path:
    return config.rootpath / str(config.getini("treeaccept_root"))


def _has_project(config: pytest.Config) -> bool:
    return any((project_root(config) / name).exists() for name in ("paraphrase_families", "treeaccept.yaml"))


@pytest.fixture
def record_turn(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Records a turn result, from a dict or keywords. The test is one conversation, unless they name several."""
    from treeaccept.pytest_plugin.recorder import Recorder

    return Recorder(request.node.nodeid, request.node.stash.setdefault(PLAYED, {"turns": []})["turns"])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    conftest = parent.config.pluginmanager.get_plugin(str(file_path)) if file_path.name == "conftest.py" else None
    if _is_fixture(getattr(conftest, "assistant", None)) and _has_project(parent.config):
        from treeaccept.pytest_plugin.planned import Conversations

        return Conversations.from_parent(parent, path=file_path)
    return None


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
    if (
        name == "assistant"
        and isinstance(collector, pytest.Module)
        and _is_fixture(obj)
        and _has_project(collector.config)
    ):
        from treeaccept.pytest_plugin.planned import planned_tests

        return planned_tests(collector)
    return None


def _is_fixture(value: object) -> bool:
    return hasattr(value, "_fixture_function_marker") or hasattr(value, "_pytestfixturefunction")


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
