"""What a tool returned: a failure, or evidence."""

import json

import pytest
from support import healthy, tasks

SUPPLY = {"supplier": "Northwood", "buyer": "Acme"}
TEXT = [{"type": "text", "text": json.dumps(SUPPLY)}]


def returning(result, **keys):
    call = {"name": "find_supplier", "arguments": {}, "result": result}
    return healthy(supplier={"evidence": None, "tool_calls": [call], **keys})


@pytest.mark.parametrize(
    "result",
    [
        "Error: no connection",
        "Error executing tool find_supplier: timed out",
        "An error occurred while running the tool. Please try again.",
        "ValueError: bad date",
        "Traceback (most recent call last):\n  boom",
        "<tool_use_error>denied</tool_use_error>",
        "Ошибка: нет связи",
        {"error": {"code": 500}},
        {"status": "error"},
        {"success": False},
        {"isError": True, "content": TEXT},
        {"content": [{"type": "text", "text": "Error: no connection"}]},
    ],
)
def test_a_failure_is_no_evidence(judge, result):
    assert tasks(judge(returning(result))) == [("supplier", "runtime_capability_gap")]


@pytest.mark.parametrize(
    "result",
    [
        SUPPLY | {"error": None, "errors": 0},
        SUPPLY | {"status": "failed"},
        [SUPPLY, "Errors found: 0"],
        {"isError": False, "content": TEXT},
        {"content": [], "structuredContent": SUPPLY},
        TEXT,
    ],
)
def test_a_result_is_read_out_of_its_envelope(judge, result):
    assert tasks(judge(returning(result))) == []


@pytest.mark.parametrize("result", ["Exceptional service by Northwood", "Errors found: 0", "Error-free delivery"])
def test_a_text_that_only_sounds_bad_is_no_failure(judge, result):
    assert ("supplier", "runtime_capability_gap") not in tasks(judge(returning(result)))
