import gc

import pytest
from click.testing import CliRunner
from support import Workspace

from treeaccept.cli import main


def pytest_collection_finish():
    """Or each full collection would walk all the tests and modules again."""
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def outside_github_actions():
    """Under Actions, `run` would annotate the real build and write to its summary."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """`run` notes its arguments in the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder, holding the small inventory tree and no turn results yet."""
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture
def cli():
    """`cli("diff", "main")`, in the current folder."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def judge(workspace):
    """`judge(turns, tree=None, wordings=None)`, through the Python API."""
    return workspace.judge
