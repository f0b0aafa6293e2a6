from pathlib import Path

import pytest
from servers import healthy

pytestmark = pytest.mark.usefixtures("project_with_a_key")


@pytest.mark.parametrize("written", [b"{", b'{"conversation": "ord', b'{"user": "\xd0'])
def test_the_first_bytes_of_a_line_do_not_stop_the_next_drive(drive, cli, written):
    drive(healthy)
    [recording] = Path("reports/turns").glob("*drive*")
    whole = recording.read_bytes()
    recording.write_bytes(whole + written)
    assert (drive(healthy).exit_code, cli("run").exit_code) == (0, 0)
    assert recording.read_bytes().count(b"\n") == whole.count(b"\n")
