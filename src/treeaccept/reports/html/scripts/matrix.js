// The page of a run: draws what the address names.

const FAMILIES_BESIDE_DETAIL = 6; // a wider grid takes the whole width
let drawn = {}; // the scenario whose tree and grid are on the page, and the cells of that grid

function drawPage(address, before) {
  const search = searchFor(address.q ?? "");
  const staysInScenario = drawn.scenario && [before.scenario, drawn.scenario.id].includes(address.scenario);
  const isTyping = address.q !== before.q && document.activeElement === $("search");
  const hadFocus = $("index").contains(document.activeElement);
  if (!staysInScenario || differIn(["sort", ...FILTERS], address, before)) drawIndex(address, search, isTyping);
  const { scenario, cells } = drawn;
  const cell = chosenCell(scenario, cells, address);
  const stale = staleCell(address, before, cell);
  if (cell) {
    markInGrid(cell, cell.id === address.row);
    if (hadFocus && document.activeElement === document.body) cell.link.focus({ preventScroll: true });
    markInTree(cell.id);
    showDetail(stale, cellView(scenario, cell, address, search));
  } else {
    showDetail(stale, html("p", { class: "empty" }, "Nothing matches."));
  }
  revealChange(address, before);
}

// A note where the address names something else than the cell that is shown.
function staleCell(address, before, shown) {
  const { scenario, row, family } = address;
  const named = data.scenarios.filter((one) => !scenario || one.id === scenario);
  if (!named.length) return staleNote(`the scenario ${scenario}`);
  if (!row || isNamed(shown, address)) return null;
  const name = family ? `${row} (${family})` : row;
  if (!named.some((one) => one.cells.some((cell) => isNamed(cell, address)))) return staleNote(name);
  return differIn(["scenario", "row", "family"], address, before) && staleNote(name, "its filters now leave out");
}

const isNamed = (cell, { row, family }) => Boolean(cell) && cell.id === row && (!family || cell.family === family);

// A link brings what it names into view. Work in the toolbar leaves the page where it is.
function revealChange(address, before) {
  const isRefiltered = differIn(["sort", ...FILTERS], address, before);
  if ($("stale") && !$("toolbar").contains(document.activeElement)) {
    reveal($("detail"));
  } else if (drawn.cells.some((cell) => cell.id === address.row)) {
    if (!isRefiltered || differIn(["scenario", "row", "family"], address, before)) reveal($("detail"));
  } else if (Object.keys(address).length && !$("toolbar").contains(document.activeElement)) {
    reveal($("explorer"));
  }
}

function drawIndex(address, search, isTyping) {
  const shown = new Map(data.scenarios.map((scenario) => [scenario, cellsShown(scenario, address, search)]));
  const scenario = chosenScenario(address, shown, isTyping);
  if (address.scenario && isTyping && address.scenario !== scenario.id) {
    history.replaceState(null, "", hrefOf(Object.assign(address, { scenario: scenario.id, row: undefined, family: undefined })));
  }
  const tree = scenario.kind === "tree" && (scenario === drawn.scenario ? $("tree") : treeOf(scenario));
  drawn = { scenario, cells: shown.get(scenario) };
  $("explorer").classList.toggle("stacked", familiesOf(scenario, address).length > FAMILIES_BESIDE_DETAIL);
  showInToolbar(scenario, address);
  show($("index"),
    scenarioHead(scenario),
    matchesLine(scenario, shown, address, markInOverview(search)),
    tree && html("div", { class: "tree-pane" }, tree),
    html("div", { class: "grid-pane" }, gridOf(scenario, drawn.cells.filter((cell) => !isCase(cell)), address)),
    scenario.kind === "tree" && html("p", { class: "legend" },
      "The deeper the red, the more samples failed here. ↳ counts those that only inherited a fault. Bold is the primary path."),
    casesOf(scenario, drawn.cells.filter(isCase), address),
    rulesOf(scenario),
    Object.entries(scenario.notes).map(([heading, lines]) => html("details", { class: "notes", open: Boolean(search.query) && search.inTexts(lines) },
      html("summary", {}, `${heading} (${lines.length})`), html("ul", {}, lines.map((line) => html("li", {}, line))))));
}

// The one that is named, or else the one with the most urgent task. Typing goes on to where it finds something.
function chosenScenario(address, shown, isTyping) {
  const named = data.scenarios.find((scenario) => scenario.id === address.scenario);
  if (named && (!isTyping || shown.get(named).length)) return named;
  const urgent = data.scenarios.find((scenario) => scenario.id === data.first) ?? data.scenarios[0];
  return [urgent, ...data.scenarios].find((scenario) => shown.get(scenario).length) ?? named ?? urgent;
}

function chosenCell(scenario, cells, address) {
  const at = (row, family) => cells.find((cell) => cell.id === row && cell.family === family);
  const named = worstOf(cells.filter((cell) => isNamed(cell, address)));
  if (named) return named;
  if (address.slot) return cells.toSorted((a, b) => lossesIn(b, address.slot) - lossesIn(a, address.slot))[0];
  const urgent = scenario.tasks.slice(0, 100).map((task) => at(task.row, task.family)).find((cell) => cell?.samples);
  return urgent ?? cells[0];
}

const lossesIn = (cell, slot) => sum(cell.findings.filter((one) => one.slot === slot && one.outcome === "cause"), "count");

function scenarioHead(scenario) {
  return html("div", { class: "index-head" },
    html("h2", {}, scenario.title ?? scenario.id),
    html("span", { class: `badge ${scenario.accepted ? "passed" : "failed"}` }, scenario.standing),
    scenario.steadiness && html("p", { class: "quiet" }, scenario.steadiness));
}

for (const cell of data.scenarios.flatMap((scenario) => scenario.cells)) {
  cell.findings = cell.findings.map(unpackedFinding);
  cell.inherited ??= 0;
  cell.examples = unpackedExamples(cell.examples ?? []);
}
drawToolbar();
startShell();
followAddress(drawPage);
