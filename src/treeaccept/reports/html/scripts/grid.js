// A scenario's rows by family.

const ROW_HEADINGS = { tree: "node or edge", journey: "criterion", pack: "step, rubric or finding" };
const sum = (cells, key) => cells.reduce((total, cell) => total + cell[key], 0);

// How much a line weighs in the chosen order: `rate`, `count`, or `rate:FAMILY`.
function weightOf(cells, sort) {
  if (sort === "count") return sum(cells, "failed") - sum(cells, "inherited");
  const counting = sort === "rate" ? cells : cells.filter((cell) => `rate:${cell.family}` === sort);
  return weightOf(counting, "count") / (sum(counting, "samples") || 1);
}

const isCase = (cell) => cell.kind === "case";

const familiesOf = (scenario, address) =>
  unique(scenario.cells.filter((cell) => !isCase(cell)).map((cell) => cell.family)).filter((family) => !address.only || family === address.only);

function gridOf(scenario, cells, address) {
  const families = familiesOf(scenario, address);
  const lines = [...cellsByRow(cells)].map(([id, own]) => ({ id, own, weight: address.sort ? weightOf(own, address.sort) : 0 }));
  const primary = primaryOf(scenario);
  const line = ({ id, own }) => html("tr", {},
    html("th", { scope: "row", class: classes(own[0].kind, primary.has(id) && "primary") },
      breakable(id), mustNotHappen(own[0]) && html("small", {}, "must not happen")),
    families.map((family) => html("td", {}, cellLink(scenario, own.find((cell) => cell.family === family), address))));
  const headings = families.map((family) => familyHeading(scenario, family, address));
  return html("table", { id: "grid", style: `--columns: ${families.length}`, onkeydown: moveInGrid },
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, ROW_HEADINGS[scenario.kind]), headings)),
    html("tbody", {}, lines.sort((a, b) => b.weight - a.weight).map(line)));
}

function familyHeading(scenario, family, address) {
  const isSorted = address.sort === `rate:${family}`;
  const sort = () => go(hrefWith({ scenario: scenario.id, sort: isSorted ? "" : `rate:${family}` }));
  return html("th", { scope: "col", "aria-sort": isSorted && "descending" },
    html("button", { onclick: sort, title: "Sort by the failure rate in this family" }, breakable(family), isSorted && " ↓"));
}

function cellLink(scenario, cell, address) {
  if (!cell) return null;
  const [main, counts] = cellWords(cell);
  cell.link = html("a", {
    href: hrefOfCell(scenario, cell, address),
    class: classes("cell", cell.look),
    style: shadeOf(cell),
    tabindex: isCase(cell) ? 0 : -1,
    "aria-label": `${cell.id}, ${cell.family}: ${[main, counts].filter(Boolean).join(", ")}`,
  }, isCase(cell) && html("span", { class: "name" }, cell.id), html("b", {}, main), counts && html("small", {}, counts));
  return cell.link;
}

function casesOf(scenario, cells, address) {
  const passed = cells.filter((cell) => cell.look === "passed").length;
  return cells.length > 0 && html("section", { id: "cases" },
    html("h3", {}, `Cases: ${number(passed)} of ${number(cells.length)} pass`),
    html("div", {}, cells.map((cell) => cellLink(scenario, cell, address))));
}

// A rule's findings have its name for their slot.
function rulesOf(scenario) {
  const line = ({ check, turns, judged, failed }) => {
    const look = failed ? "failed" : judged < turns ? "unjudged" : judged ? "passed" : "unasked";
    const [row, ...name] = check.split("/");
    const href = hrefOf({ scenario: scenario.id, row, slot: name.join("/") });
    return html("li", { class: look },
      html("span", {}, html("b", {}, SIGNS[look]), " ", breakable(check)),
      html("span", { class: "quiet" }, failed > 0 && [html("a", { href }, `broken in ${number(failed)}`), " · "], `judged ${number(judged)} of ${number(turns)}`));
  };
  return scenario.rules.length > 0 && html("section", { id: "rules" }, html("h3", {}, "Rules"), html("ul", {}, scenario.rules.map(line)));
}

function markInGrid(cell, bringsIntoView) {
  for (const link of $("index").querySelectorAll(".cell[aria-current]")) {
    link.removeAttribute("aria-current");
    if (link.closest("#grid")) link.tabIndex = -1;
  }
  fill(cell.link, { "aria-current": true, tabindex: 0 }, []);
  if (bringsIntoView) {
    centreIn($("grid").parentElement, cell.link);
    centreIn($("index"), cell.link);
  }
}

function moveInGrid(event) {
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  let place = event.target.closest("td");
  if (down === undefined || !place || event.altKey) return;
  event.preventDefault();
  do place = $("grid").rows[place.parentElement.rowIndex + down]?.cells[place.cellIndex + right];
  while (place && !place.querySelector(".cell"));
  const link = place?.querySelector(".cell");
  link?.focus();
  if (link && isSideBySide()) go(link.getAttribute("href"), { isSmallStep: true });
}
