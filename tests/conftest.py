import pytest
from support import Workspace


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder, holding the small inventory tree and no turn results yet."""
    monkeypatch.chdir(tmp_path)
    return Workspace(tmp_path)


@pytest.fixture
def judge(workspace):
    """`judge(turns, tree=None, wordings=None)`, through the Python API."""
    return workspace.judge
