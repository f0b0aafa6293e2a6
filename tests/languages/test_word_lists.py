"""Each list of each pack has examples and counter-examples, in the file of the same name beside this one."""

import tomllib
from pathlib import Path

import pytest

from treeaccept.languages import FOLDER, language
from treeaccept.text import Doc
from treeaccept.text.folding import flatten

EXAMPLES = Path(__file__).parent
FILES = sorted({f"{file.parent.name}/{file.stem}" for root in (FOLDER, EXAMPLES) for file in root.glob("*/*.toml")})


# What the scripted user says is text to send, and no pattern.
@pytest.mark.parametrize("file", [file for file in FILES if not file.endswith("/user")])
def test_each_list_finds_its_examples_and_no_counter_example(file):
    code, topic = file.split("/")
    lists, path = language(code).lists(topic), EXAMPLES / f"{file}.toml"
    examples = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    faults = [f"{name}: there is no such list" for name in examples if name not in lists]
    for name in lists.entries:
        found, not_found = (examples.get(name, {}).get(key, []) for key in ("found", "not_found"))
        search = lists.pattern(rf"(?<!\w)<{name}>(?!\w)").search
        if not found or not not_found:
            faults.append(f"{name}: needs both `found` and `not_found`")
        faults += [f"{name}: is not found in {text!r}" for text in found if not search(flatten(text))]
        faults += [f"{name}: is found in {text!r}" for text in not_found if search(flatten(text))]
        faults += [f"{name}: has no key word in {text!r}" for text in found if not Doc(text).may_have(lists, name)]
    assert faults == []
