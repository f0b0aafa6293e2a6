// The page's data, and the records that chats.py packs.

const data = JSON.parse(document.getElementById("data").textContent);

const unpacked = (kind, values) => Object.fromEntries(data.fields[kind].map((name, place) => [name, values[place]]));

// An example leaves out its message where that is the finding's.
function unpackedExamples(examples, message) {
  return examples.map(([chat, ...values]) => {
    const example = unpacked("example", values);
    const { expected, actual } = example;
    return { ...example, chat, message: example.message ?? message, expected: expected ?? [], actual: actual ?? [] };
  });
}

function unpackedFinding(values) {
  const finding = unpacked("finding", values);
  return { ...finding, examples: unpackedExamples(finding.examples ?? [], finding.message) };
}

function turnAt(place) {
  const turn = unpacked("turn", data.turns[place]);
  const slots = (places) => new Map((places ?? []).map((slot) => data.slots[slot]));
  return { ...turn, given: slots(turn.given), state: slots(turn.state), calls: turn.calls ?? [] };
}
