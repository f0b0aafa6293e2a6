import pytest
from support import REPORTS

import treeaccept

MD, JSON = REPORTS[:2]


@pytest.fixture
def compare(workspace, cli):
    """Judges a base and a head, each (turns, tree) or (turns, tree, wordings), and diffs them.

    Both forms of a matrix must say the same.
    """

    def compare(base, head, *flags):
        for out, (turns, asked, *wordings) in (("base", base), ("head", head)):
            workspace.write(workspace.TREE, asked)
            for listed in wordings:
                workspace.write(workspace.WORDINGS, {"scenario": "inventory", "wordings": listed})
            judged = workspace.run("--out", out, turns=turns)
            assert judged.exit_code in (0, 1), judged.output
        pairs = [(JSON, JSON), (MD, JSON), (JSON, MD)]
        first, *others = (treeaccept.diff_matrices(f"base/{old}", f"head/{new}") for old, new in pairs)
        assert others == [first, first]
        return cli("diff", f"base/{MD}", f"head/{JSON}", *flags)

    return compare
