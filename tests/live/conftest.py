import pytest
from servers import serving


@pytest.fixture
def drive(cli):
    """`drive(reply, *options)` plays against a server that answers with `reply(request)`."""

    def drive(reply, *options):
        with serving(reply) as server:
            done = cli("drive", "--http", server.url, *options)
        done.requests = server.requests
        return done

    return drive
