import json

import pytest
from support import jsonl
from test_formats import turns_in


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def read(folder):
    """One value is saved as a document, several as lines."""

    def turns(*values):
        (folder / "log.json").write_text(jsonl(values) if values[1:] else json.dumps(values[0], indent=1))
        return turns_in("log.json")

    return turns
