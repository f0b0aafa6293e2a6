// The detail of one cell: its counts, what it asks, and its findings.

function drawCell(scenario, cell, address, search) {
  const linkTo = (changes) => hrefOfCell(scenario, cell, address, changes);
  const causeLink = (finding) => linkToCause(scenario, cell, finding);
  const moreCommand = scenario.kind === "tree" && `treeaccept show ${quoted(`${scenario.id}/${cell.id}`)} --family ${quoted(cell.family)}`;
  const body = cell.findings.length
    ? findingsView(cell.findings, findingFilter(address, search), address, search, { linkTo, causeLink, moreCommand })
    : exampleView(cell.examples, { look: "passed" }, address, search, (example) => linkTo({ example }));
  showDetail(cellHead(scenario, cell), body);
}

const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function cellHead(scenario, cell) {
  const { meaning, ...asked } = cell.expects;
  const asks = Object.fromEntries(Object.entries(asked).map(([key, values]) => [key, values.join(", ")]));
  return html("div", { class: "detail-head" },
    backLink("rows"),
    html("h2", {}, breakable(cell.id), scenario.kind === "tree" && [" ", html("span", { class: "quiet" }, cell.family)]),
    html("span", { class: `badge ${cell.look}` }, cellWords(cell)[0]),
    meaning && html("p", { class: "meaning" }, mustNotHappen(cell) && html("b", {}, "Must not happen: "), meaning.join(" ")),
    cell.samples > 1 && cell.kind !== "undeclared" && countsOf(cell),
    Object.keys(asks).length > 0
      && html("details", { class: "asks" }, html("summary", {}, `Expected: ${Object.keys(asks).join(", ")}`), valueBlock(asks, [])));
}

function countsOf(cell) {
  const counts = Object.entries({ failed: cell.failed, unjudged: unjudgedIn(cell), passed: cell.passed }).filter(([, count]) => count);
  return html("div", { class: "counts" },
    html("span", { class: "bar" }, counts.map(([look, count]) => html("i", { class: look, style: `flex: ${count}` }))),
    counts.map(([look, count]) => html("span", { class: look }, html("b", {}, number(count)), ` ${LOOKS[look]}`)),
    cell.rate && html("span", { class: "quiet" }, cell.rate));
}

// To the row that is to blame: in the same family if it fails there, and at the same slot.
function linkToCause(scenario, cell, finding) {
  if (!finding.caused_by || finding.caused_by === cell.id) return null;
  const cells = scenario.cells.filter((other) => other.id === finding.caused_by);
  const placeIn = (other) => other.findings.findIndex((one) => one.outcome === "cause" && one.slot === finding.slot);
  const candidates = [...cells.filter((other) => other.family === cell.family), ...cells];
  const cause = candidates.find((other) => placeIn(other) >= 0) ?? candidates.find((other) => other.look !== "passed") ?? candidates[0];
  return html("a", { href: hrefOfCell(scenario, cause, {}, { finding: placeIn(cause) + 1 }) }, finding.caused_by);
}
