import ast
from pathlib import Path

import pytest

from treeaccept.text.languages import en, ru


@pytest.mark.parametrize("language", [en, ru])
def test_no_list_hides_another_of_its_name(language):
    statements = ast.parse(Path(language.__file__).read_text(encoding="utf-8")).body
    names = [one.targets[0].id for one in statements if isinstance(one, ast.Assign)]
    assert [name for name in names if names.count(name) > 1 and not name.startswith("_")] == []
