// The toolbar, and which cells it lets through.

const FILTERS = ["status", "only", "class", "slot", "q"];
const SORTS = { "": "unsorted", rate: "by failure rate", count: "by failures" };

function findingFilter(address, search) {
  return (finding) =>
    (!address.class || finding.defect_class === address.class)
    && (!address.slot || finding.slot === address.slot)
    && (!["failed", "unjudged"].includes(address.status) || OUTCOMES[finding.outcome] === address.status)
    && (!search.query || search.inFinding(finding));
}

function cellsShown(scenario, address, search) {
  const tasks = Map.groupBy(scenario.tasks, (task) => task.row);
  const isFound = (cell) =>
    search.inTexts(cell.id, cell.family, cell.rate, cellWords(cell), Object.entries(cell.expects))
    || tasks.get(cell.id)?.some((task) => task.family === cell.family && search.inTexts(task.id, task.summary))
    || cell.findings.some(search.inFinding)
    || cell.examples.some(search.inExample);
  const cells = scenario.cells.filter((cell) =>
    (!address.status || hasLook(cell, address.status))
    && (!address.only || cell.family === address.only)
    && (!address.class || cell.findings.some((finding) => finding.defect_class === address.class))
    && (!address.slot || cell.findings.some((finding) => finding.slot === address.slot && finding.outcome === "cause")));
  if (!search.query) return cells;
  const found = cells.filter(isFound);
  return !found.length && search.inTexts(scenario.id, scenario.title, scenario.standing, scenario.steadiness, Object.entries(scenario.notes)) ? cells : found;
}

function drawToolbar() {
  const cells = data.scenarios.flatMap((scenario) => scenario.cells);
  const findings = cells.flatMap((cell) => cell.findings);
  const anyOf = (values, label) => [["", label], ...unique(values).map((value) => [value, value])];
  const scenarios = data.scenarios.map(({ id, accepted }) => [id, `${accepted ? "✓" : "✗"} ${id}`]);
  const slots = findings.filter((finding) => finding.outcome === "cause").map((finding) => finding.slot).sort();
  show($("toolbar"),
    chooser("scenario", "Scenario", scenarios, { row: "", family: "" }),
    chooser("status", "Status", [["", "any status"], ...Object.entries(LOOKS)]),
    chooser("only", "Family", anyOf(cells.map((cell) => cell.family), "any family")),
    chooser("class", "Defect class", anyOf(findings.map((finding) => finding.defect_class), "any class")),
    chooser("slot", "Slot", anyOf(slots, "any slot")),
    chooser("sort", "Sort by", Object.entries(SORTS)),
    searchBox("Search all scenarios"));
}

function chooser(name, label, options, resets = {}) {
  const choose = (event) => go(hrefWith({ [name]: event.target.value, ...NO_FINDING, ...resets }));
  const hasChoice = options.filter(([value]) => value).length > 1;
  return html("select", { id: name, "aria-label": label, title: label, onchange: choose, hidden: !hasChoice },
    options.map(([value, text]) => html("option", { value }, text)));
}

function showInToolbar(scenario, address) {
  for (const name of ["status", "only", "class", "slot"]) {
    $(name).value = address[name] ?? "";
    $(name).classList.toggle("active", name in address);
    if (name in address) $(name).hidden = false;
  }
  $("scenario").value = scenario.id;
  $("sort").value = (address.sort ?? "").split(":")[0];
}

// How much the filters leave: here, in the other scenarios and in the summary.
function matchesLine(scenario, shown, address, inOverview) {
  if (!FILTERS.some((name) => address[name])) return null;
  const others = data.scenarios.filter((other) => other !== scenario && shown.get(other).length);
  const link = (other) => html("a", { href: hrefOf({ ...address, scenario: other.id, row: "", family: "", ...NO_FINDING }) },
    `${other.id} (${number(shown.get(other).length)})`);
  return html("p", { id: "matches", role: "status" },
    `${number(shown.get(scenario).length)} of ${counted(scenario.cells.length, "row")} match. `,
    others.length > 0 && ["Also in ", others.map((other, place) => [place > 0 && ", ", link(other)]), ". "],
    inOverview > 0 && `${counted(inOverview, "line")} marked in the summary above. `,
    html("a", { href: hrefOf({ scenario: scenario.id, sort: address.sort }) }, "Clear the filters"));
}
