// What a cell of the matrix says: a row in one family.

const LOOKS = { failed: "failed", unjudged: "not judged", unasked: "never asked", passed: "passed" };

const unjudgedIn = (cell) => cell.samples - cell.passed - cell.failed;
const ownFailures = (cell) => cell.failed - cell.inherited;
const failureRate = (cell) => (cell.samples ? ownFailures(cell) / cell.samples : 0);
const mustNotHappen = (cell) => cell.role === "fail_criterion" || cell.role === "blocker_criterion";

// Rounding never turns some into none, or most into all.
function percent(part, whole) {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

// A cell may have both failed and unjudged samples, and then both filters show it.
function hasLook(cell, look) {
  return cell.look === look || (look === "failed" && cell.failed > 0) || (look === "unjudged" && unjudgedIn(cell) > 0);
}

// Its main line, and a smaller one with the counts.
function cellWords(cell) {
  const { look, samples, failed } = cell;
  const share = (part) => (part === samples ? `all ${number(samples)}` : `${number(part)} of ${number(samples)}`);
  if (look === "unasked") return [LOOKS.unasked];
  if (cell.kind === "undeclared") return ["? not in tree", counted(samples, "time")];
  if (look === "unjudged" && !unjudgedIn(cell)) return ["? too few", `${number(samples)} passed`];
  if (look === "unjudged") return ["? not judged", samples > 1 && share(unjudgedIn(cell))];
  if (mustNotHappen(cell)) return [failed ? "✗ happened" : "✓ did not happen", samples > 1 && `${share(failed || samples)} runs`];
  if (look === "passed") return ["✓ passed", samples > 1 && share(cell.passed)];
  const own = ownFailures(cell);
  if (!own) return ["↳ inherited", samples > 1 && share(failed)];
  const counts = [samples > 1 && share(own), cell.inherited > 0 && `↳\u00a0${number(cell.inherited)}`];
  return [own < samples ? `✗ ${percent(own, samples)} failed` : "✗ failed", counts.filter(Boolean).join(" ")];
}

// From 0 to 1. The power spreads the low rates, which are the common ones.
const shadeOf = (cell) => `--shade: ${(failureRate(cell) ** 0.7).toFixed(2)}`;

// The cell that stands for a node or an edge in all its families. One that was seen to pass outranks one never asked.
function worstOf(cells) {
  const order = ["failed", "unjudged", "passed", "unasked"];
  return cells.toSorted((a, b) => order.indexOf(a.look) - order.indexOf(b.look) || failureRate(b) - failureRate(a))[0];
}

const cellsByRow = (cells) => Map.groupBy(cells, (cell) => cell.id);

function primaryOf(scenario) {
  const path = scenario.primary_path;
  return new Set(path.flatMap((node, place) => [node, `${path[place - 1]}->${node}`]));
}

const hrefOfCell = (scenario, cell, address, changes = {}) =>
  hrefOf({ ...address, scenario: scenario.id, row: cell.id, family: cell.family, ...NO_FINDING, ...changes });
