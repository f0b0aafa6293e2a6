// The detail of one cell: its counts, what it asks, and its findings.

function cellView(scenario, cell, address, search) {
  const linkTo = (changes) => hrefOfCell(scenario, cell, address, changes);
  const causeLink = (finding, example) => linkToCause(scenario, cell, finding, example?.cause);
  const moreCommand = scenario.kind === "tree" && `treeaccept show ${quoted(`${scenario.id}/${cell.id}`)} --family ${quoted(cell.family)}`;
  const passing = chosenExample(cell.examples, address, search);
  const body = cell.findings.length
    ? findingsView(withFollowedCause(scenario, cell, address), findingFilter(address, search), address, search, { linkTo, causeLink, moreCommand })
    : [staleExample(address, null, passing),
      passing && exampleView(cell.examples, passing, { look: "passed", query: search.query }, (example) => linkTo({ example }))];
  return [cellHead(scenario, cell), body];
}

// After "caused by", the conversation that the reader came from is the first example of the cause.
function withFollowedCause(scenario, cell, address) {
  const examples = address.followed ? scenario.cells.flatMap((one) => one.findings).flatMap((one) => one.examples) : [];
  const cause = examples.find((example) => example.cause?.key === address.followed)?.cause;
  return cell.findings.map((finding) => (cause && finding.key === address.finding
    ? { ...finding, examples: [cause, ...finding.examples.filter((example) => example.chat !== cause.chat)] }
    : finding));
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
      && html("details", { class: "asks" }, html("summary", {}, `Expected: ${Object.keys(asks).join(", ")}`), valueBlock(asks)));
}

function countsOf(cell) {
  const counts = Object.entries({ failed: ownFailures(cell), inherited: cell.inherited, unjudged: unjudgedIn(cell), passed: cell.passed }).filter(([, count]) => count);
  return html("div", { class: "counts" },
    html("span", { class: "bar" }, counts.map(([look, count]) => html("i", { class: look, style: `flex: ${count}` }))),
    counts.map(([look, count]) => html("span", { class: look }, html("b", {}, number(count)), ` ${LOOKS[look] ?? look}`)),
    cell.rate && html("span", { class: "quiet" }, cell.rate));
}

// To the finding that is to blame: in the same family if it is there, and in the same words, else at the same slot.
function linkToCause(scenario, cell, finding, cause) {
  if (!finding.caused_by || (finding.caused_by === cell.id && !cause)) return null;
  const cells = scenario.cells.filter((other) => other.id === finding.caused_by);
  const candidates = [...cells.filter((other) => other.family === cell.family), ...cells];
  const causes = candidates.flatMap((other) => other.findings.map((one) => ({ ...one, cell: other })))
    .filter((one) => one.outcome === "cause");
  const atSlot = causes.filter((one) => one.slot === finding.slot);
  const found = causes.find((one) => one.message === cause?.message)
    ?? atSlot.find((one) => one.message.endsWith(", and the like")) ?? atSlot[0] ?? causes[0];
  const changes = { finding: found?.key, example: found && cause?.key, followed: cause?.key };
  return cells.length > 0 && html("a", { href: hrefOfCell(scenario, found?.cell ?? candidates[0], {}, changes) }, finding.caused_by);
}
