import pytest
from servers import KEY, serving, start_project


@pytest.fixture
def project_with_a_key(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "TREEACCEPT_HTTP_TOKEN"):
        monkeypatch.setenv(name, KEY)
    start_project(cli)


@pytest.fixture
def drive(cli):
    """`drive(reply, *options)` plays against a server that answers with `reply(request)`."""

    def drive(reply, *options):
        with serving(reply) as server:
            done = cli("drive", "--http", server.url, *options)
        done.requests = server.requests
        return done

    return drive
