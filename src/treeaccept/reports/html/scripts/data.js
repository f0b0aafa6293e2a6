// The page's data, and the records that chats.py packs.

const data = JSON.parse(document.getElementById("data").textContent);

const unpacked = (kind, values) => Object.fromEntries(data.fields[kind].map((name, place) => [name, values[place]]));

// An example leaves out its message where that is the finding's.
function unpackedExample(values, message) {
  const example = unpacked("example", values);
  return {
    ...example,
    key: `${example.id ?? example.turn}@${example.where}`,
    message: example.message ?? message,
    marks: (example.marks ?? []).map((place) => unpacked("mark", data.marks[place])),
    expected: example.expected ?? [],
    actual: example.actual ?? [],
    cause: example.cause == null ? null : unpackedExample(data.causes[example.cause]),
  };
}

const unpackedExamples = (examples, message) => examples.map((values) => unpackedExample(values, message));

function unpackedFinding(values) {
  const finding = unpacked("finding", values);
  return { ...finding, examples: unpackedExamples(finding.examples ?? [], finding.message) };
}

function turnAt(place) {
  const turn = unpacked("turn", data.turns[place]);
  const slots = (places) => new Map((places ?? []).map((slot) => data.slots[slot]));
  return { ...turn, given: slots(turn.given), state: slots(turn.state), calls: turn.calls ?? [] };
}
