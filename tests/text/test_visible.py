import subprocess
import sys

import pytest

from treeaccept.text import visible_text


@pytest.mark.parametrize(
    ("answer", "visible"),
    [
        ("**Acme** &amp; _Birch_, `a_b`, [site](http://x.example)", "Acme & Birch, a_b, site"),
        ("snake_case_name and 2*3*4", "snake_case_name and 2*3*4"),
        ("Title\n===\n* one\n  + two\n\n3) three", "## Title\n\n- one\n  - two\n\n3. three"),
        ("a | b\n-|-\n1 | **2**", "| a | b |\n|---|\n| 1 | 2 |"),
        ("<b>Acme</b><br>is <none>", "Acme\nis <none>"),
        ("<Thinking>\nsecret\n</Thinking>\nAcme<!-- note -->", "Acme"),
        ("<think>never closed", ""),
    ],
)
def test_visible_text(answer, visible):
    assert visible_text(answer) == visible


def test_a_text_with_no_markup_needs_no_parser():
    program = (
        "import sys, treeaccept.text as t; t.shown('Two:\\n- Acme #1\\n- a_b'); sys.exit('markdown_it' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
