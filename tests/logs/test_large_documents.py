"""A large document is read in slices, and gives what it would give whole."""

import json

import pytest

from treeaccept.logs import layouts
from treeaccept.logs.loading import read_sources
from treeaccept.logs.source import Source

SAID = [{"role": "user", "content": "Is the pool open?"}, {"role": "assistant", "content": "Until nine."}]
TAGS = {"gen_ai.input.messages": json.dumps(SAID[:1]), "gen_ai.output.messages": json.dumps(SAID[1:])}


def otlp_span(n):
    attributes = [{"key": key, "value": {"stringValue": text}} for key, text in TAGS.items()]
    return {"traceId": f"t{n}", "spanId": f"s{n}", "startTimeUnixNano": n, "attributes": attributes}


def jaeger_trace(n):
    tags = [{"key": key, "type": "string", "value": text} for key, text in TAGS.items()]
    return {"traceID": f"t{n}", "spans": [{"traceID": f"t{n}", "spanID": f"s{n}", "startTime": n, "tags": tags}]}


def promptfoo_result(n):
    case = {"vars": {"question": f"Question {n}?"}, "metadata": {"conversationId": f"c{n % 2}"}}
    return {"testIdx": n, "promptIdx": 0, "testCase": case, "vars": case["vars"], "response": {"output": "Yes."}}


MANY = range(1, 13)
DOCUMENTS = {
    "tau2": {"simulations": [{"id": n, "messages": SAID} for n in MANY], "info": {}},
    "tempo": {"trace": {"batches": [{"instrumentationLibrarySpans": [{"spans": list(map(otlp_span, MANY))}]}]}},
    "jaeger": {"data": list(map(jaeger_trace, MANY)), "errors": None},
    "promptfoo": {"results": {"version": 3, "results": list(map(promptfoo_result, MANY))}},
    "one transcript": {"session_id": "c", "data": SAID * 12},
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_slices_give_the_same_turns(name, tmp_path, monkeypatch):
    path = tmp_path / "log.json"
    path.write_text(json.dumps(DOCUMENTS[name], indent=1))

    def turns():
        conversations = read_sources([Source(str(path), "log.json", path.stat().st_size)], {}, None)
        return [[(turn.user, turn.answer) for turn in one.turns] for one in conversations]

    whole = turns()
    monkeypatch.setattr(layouts, "LARGE", 900)
    assert sum(map(len, whole)) == 12
    assert turns() == whole
