import pytest
from support import REPORTS

MD, JSON = REPORTS[:2]


@pytest.fixture
def compare(workspace, cli):
    """Judges a base and a head, each (turns, tree) or (turns, tree, wordings), and diffs them.

    Both forms of a matrix must say the same.
    """

    def compare(base, head, *flags):
        for out, (turns, asked, *wordings) in (("base", base), ("head", head)):
            workspace.load(asked, *wordings)
            judged = workspace.run("--out", out, turns=turns)
            assert judged.exit_code in (0, 1), judged.output
        for format in ("json", "text"):
            pairs = [(JSON, JSON), (MD, JSON), (JSON, MD)]
            found = [cli("diff", f"base/{old}", f"head/{new}", "--format", format, *flags) for old, new in pairs]
            for other in found[1:]:
                assert other.output.split("\n") == found[0].output.split("\n")
                assert other.exit_code == found[0].exit_code
        return found[0]

    return compare
