"use strict";
const { matrix, tasks, shown, conversations } = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const MARKS = { pass: "✓", partial: "~", fail: "✗", unasked: "?" };
const PAGE = 150; // lines of the grid that are drawn at a time
let view; // the chosen scenario: its rows by node or edge, the chosen row, and how much of the grid is drawn

// Children are appended as nodes or as text, so nothing that was recorded is ever parsed as markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS($("tree").namespaceURI, tag), attributes, children);
const show = (id, ...children) => ($(id).replaceChildren(), fill($(id), {}, children));
const unique = (values) => [...new Set(values)].filter(Boolean);
const spoken = (verdict) => verdict.replace("_", " ");
const spelled = (value) => (value == null ? "—" : typeof value === "string" ? value : JSON.stringify(value));
const look = (row) => (row.samples ? row.status : "unasked");
const worst = (rows) => ["fail", "partial", "unasked", "pass"].map((kind) => rows.find((row) => look(row) === kind)).find(Boolean);
const tone = (verdict) => (verdict === "accepted" ? "pass" : "fail");

function openScenario(index) {
  const scenario = matrix.scenarios[index];
  const path = scenario.primary_path;
  view = { scenario, targets: new Map(), limit: PAGE, primary: new Set(path.flatMap((node, i) => [node, `${path[i - 1]}->${node}`])) };
  scenario.rows.forEach((row, place) => {
    row.conversation = conversations[shown[index][place]];
    if (!view.targets.has(row.id)) view.targets.set(row.id, []);
    view.targets.get(row.id).push(row);
  });
  view.families = unique(scenario.rows.map((row) => row.family));
  offer("family", view.families);
  offer("defect", unique(scenario.rows.map((row) => row.defect_class)));
  const own = tasks.filter(([name]) => name === scenario.id);
  drawSummary(own);
  drawTree();
  choose(own.map(rowOfTask).find((row) => row?.samples) ?? scenario.rows[0]);
}

function offer(id, values) {
  show(id, html("option", { value: "" }, "any"), values.map((value) => html("option", { value }, value)));
}

function rowOfTask([, target, family]) {
  const rows = view.targets.get(target) ?? view.targets.get(target.split("->")[1]) ?? [];
  return rows.find((row) => row.family === family) ?? rows[0];
}

function drawSummary(own) {
  const { scenario } = view;
  const items = own.slice(0, 500).map((task) =>
    html("li", {}, html("button", { class: "task", onclick: () => choose(rowOfTask(task), true) }, html("b", {}, task[3]), ` ${task[4]}`)));
  const gates = Object.entries(scenario.failed_gates).map(([gate, reason]) => `${gate}: ${reason}`);
  const folded = (title, lines) => lines.length > 0 && html("details", {}, html("summary", {}, title), html("ul", {}, lines));
  const listed = (lines) => lines.map((line) => html("li", {}, line));
  show("summary",
    html("h2", {}, `${scenario.title ?? scenario.id}: `, html("span", { class: tone(scenario.verdict) }, spoken(scenario.verdict)),
      `, score ${scenario.score}`, !scenario.gating && " (does not gate)"),
    items.length > 0 && html("ul", {}, items.slice(0, 4)),
    folded(`${own.length - 4} more tasks`, items.slice(4)),
    folded("Gates that fail", listed(gates)),
    folded("Waivers and warnings", listed([...scenario.waivers, ...scenario.stood_aside.map((why) => `stood aside: ${why}`), ...scenario.warnings])));
}

// Each node stands one column after its furthest parent, and as near to its parents' lines as there is room.
function layOut(nodes, edges) {
  const places = new Map(nodes.map((name) => [name, { column: 0, waiting: 0, children: [], parents: [] }]));
  for (const [source, target] of edges) {
    places.get(source).children.push(places.get(target));
    places.get(target).waiting = places.get(target).parents.push(places.get(source));
  }
  const ready = [...places.values()].filter((place) => !place.waiting);
  for (const place of ready) {
    for (const child of place.children) {
      child.column = Math.max(child.column, place.column + 1);
      if (--child.waiting === 0) ready.push(child);
    }
  }
  const columns = [];
  for (const place of places.values()) (columns[place.column] ??= []).push(place);
  const wanted = (place) => place.parents.reduce((top, parent) => Math.min(top, parent.column + 1 === place.column ? parent.line : top), place.column && Infinity);
  for (const column of columns) {
    let next = 0;
    for (const place of column.sort((a, b) => wanted(a) - wanted(b))) next = (place.line = Math.max(next, wanted(place))) + 1;
  }
  return { places, columns: columns.length, lines: Math.max(...columns.map((column) => column.at(-1).line)) + 1 };
}

function drawTree() {
  const ids = [...view.targets.keys()];
  const isEdge = (id) => view.targets.get(id)[0].kind === "edge";
  const isSound = (id) => look(worst(view.targets.get(id))) === "pass"; // broken edges are drawn last, on top
  const edges = ids.filter(isEdge).sort((a, b) => isSound(b) - isSound(a)).map((id) => id.split("->"));
  const { places, columns, lines } = layOut(ids.filter((id) => !isEdge(id)), edges);
  const width = Math.min(260, 38 + 8.2 * [...places.keys()].reduce((most, name) => Math.max(most, name.length), 0));
  const reach = edges.reduce((most, [a, b]) => Math.max(most, places.get(b).column - places.get(a).column), 1);
  const arch = (span) => (span > 1 ? 26 * Math.min(span, 6) : 0); // an edge that skips columns passes above them
  const x = (place) => 4 + place.column * (width + 64);
  const y = (place) => 28 + 0.75 * arch(reach) + place.line * 52;
  const part = (id, draw) => {
    const row = worst(view.targets.get(id));
    const attributes = { "data-id": id, class: `${look(row)} ${view.primary.has(id) ? "primary" : ""}`, onclick: () => choose(row, true) };
    return svg("g", attributes, svg("title", {}, `${id}: ${row.status}`), draw(MARKS[look(row)]));
  };
  const drawnEdges = edges.map(([source, target]) => part(`${source}->${target}`, (mark) => {
    const [from, to] = [places.get(source), places.get(target)];
    const lift = arch(to.column - from.column);
    const [x1, y1, x2, y2] = lift ? [x(from) + width * 0.7, y(from) - 15, x(to) + width * 0.3, y(to) - 15] : [x(from) + width, y(from), x(to), y(to)];
    const stub = !lift && to.parents.filter((parent) => parent.column === from.column).length === 1 ? 18 : 0; // for the mark of a lone edge
    const [cx, cy] = stub ? [x2 - stub, y2] : lift && y1 !== y2 ? [x2 - 6, y2 - 11] : [(x1 + x2) / 2, (y1 + y2) / 2 - 0.75 * lift];
    return [svg("path", { d: `M${x1} ${y1}C${x1 + 32} ${y1 - lift} ${x2 - stub - 32} ${y2 - lift} ${x2 - stub} ${y2}H${x2}` }),
      svg("circle", { cx, cy, r: 9 }), svg("text", { x: cx, y: cy }, mark)];
  }));
  const drawnNodes = [...places].map(([name, place]) => part(name, (mark) => [
    svg("rect", { x: x(place), y: y(place) - 15, width, height: 30, rx: 6 }),
    svg("text", { x: x(place) + width / 2, y: y(place) }, `${mark} ${name.length > 27 ? `${name.slice(0, 26)}…` : name}`)]));
  const size = [columns * (width + 64) - 56, y({ line: lines }) - 30];
  const style = `width: 100%; min-width: ${size[0] * 0.65}px; max-width: ${size[0] * 1.2}px`;
  fill(show("tree", drawnEdges, drawnNodes), { viewBox: `0 0 ${size.join(" ")}`, style }, []);
}

function passesFilters(row) {
  const [status, family, defect, search] = ["status", "family", "defect", "search"].map((id) => $(id).value);
  const text = () => [row.id, ...Object.values(row.expects), ...row.findings.map((finding) => finding.message)].join(" ");
  return (!status || (status === "open" ? row.status !== "pass" : row.status === status))
    && (!family || row.family === family) && (!defect || row.defect_class === defect)
    && (!search || text().toLowerCase().includes(search.toLowerCase()));
}

function drawGrid() {
  const lines = [...view.targets].map(([id, rows]) => [id, rows.filter(passesFilters)]).filter(([, rows]) => rows.length);
  const families = $("family").value ? [$("family").value] : view.families;
  const cell = (row) => html("td", {}, row && html("button", {
    class: look(row), tabindex: -1, "aria-pressed": row === view.row, "aria-label": `${row.id}, ${row.family}: ${row.status}`,
    onclick: (event) => chooseCell(event.target, row),
  }, `${MARKS[look(row)]} ${cellText(row)}${row.caused_by ? " ↳" : ""}`));
  show("grid",
    html("thead", {}, html("tr", {}, ["node or edge", ...families].map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, lines.slice(0, view.limit).map(([id, rows]) => html("tr", {},
      html("th", { scope: "row", class: view.primary.has(id) ? "primary" : "" }, id),
      families.map((family) => cell(rows.find((row) => row.family === family)))))));
  ($("grid").querySelector('[aria-pressed="true"]') ?? $("grid").querySelector("button"))?.setAttribute("tabindex", 0);
  $("count").textContent = `${Math.min(view.limit, lines.length)} of ${view.targets.size} nodes and edges.`;
  $("more").hidden = lines.length <= view.limit;
}

const cellText = (row) => (!row.samples ? "not asked" : row.status === "partial" ? `${row.passed}/${row.samples}` : row.status);

function choose(row, reveal) {
  view.row = row;
  drawGrid();
  drawDetail(row);
  centre($("grid").querySelector('[aria-pressed="true"]'));
  if (reveal) $("detail").scrollIntoView({ block: "nearest" });
}

// Scrolls the element's own pane, and not the page.
function centre(element) {
  if (!element) return;
  const pane = element.closest(".scroll");
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}

function markInTree(id) {
  for (const part of $("tree").children) part.classList.toggle("chosen", part.dataset.id === id);
  centre($("tree").querySelector(".chosen text"));
}

function chooseCell(button, row) {
  for (const other of $("grid").querySelectorAll('[aria-pressed="true"], [tabindex="0"]')) fill(other, { "aria-pressed": false, tabindex: -1 }, []);
  fill(button, { "aria-pressed": true, tabindex: 0 }, []).focus();
  drawDetail((view.row = row));
}

function drawDetail(row) {
  markInTree(row.id);
  const findings = row.findings.map((finding) => html("li", {}, finding.message,
    html("span", { class: "quiet" }, " — " + [`${finding.check}: ${finding.outcome}`, finding.caused_by && `caused by ${finding.caused_by}`,
      row.samples > 1 && `${finding.count} of ${row.samples}`, finding.where].filter(Boolean).join(", "))));
  const expects = Object.entries(row.expects).flatMap(([key, values]) => [html("dt", {}, key), html("dd", {}, values.join(", "))]);
  show("detail",
    html("h2", {}, `${row.id} (${row.family}): `, html("span", { class: look(row) }, [row.status, row.defect_class].filter(Boolean).join(", "))),
    html("ul", {}, findings.slice(0, 3)),
    findings.length > 3 && html("details", {}, html("summary", {}, `${findings.length - 3} more findings`), html("ul", {}, findings.slice(3))),
    row.conversation.length > 0 && html("div", { class: "wide" }, conversationTable(row.conversation, row.findings[0])),
    html("dl", {}, expects));
}

// The conversation is the one that shows the row's first finding.
function conversationTable(turns, finding) {
  const slot = finding?.outcome !== "unjudged" && !["fields", "order", "anchor"].includes(finding?.check) ? finding?.slot : null;
  const slots = unique([slot, ...turns.flatMap((turn) => Object.keys({ ...turn.given, ...turn.state }))]);
  const origin = finding?.outcome === "inherited" ? finding.caused_by.split("->").at(-1) : null;
  const lostAt = (origin && turns.slice(0, -1).findLast((turn) => turn.node === origin)) ?? turns.at(-1);
  const value = (turn, name) => {
    const held = turn.state ? spelled(Object.hasOwn(turn.state, name) ? turn.state[name] : null) : "not recorded";
    const given = turn.given && Object.hasOwn(turn.given, name) && html("span", { class: "quiet" }, held === spelled(turn.given[name]) ? " (given)" : ` (given: ${spelled(turn.given[name])})`);
    if (name !== slot || turn !== lostAt) return html("td", {}, held, given);
    return html("td", { class: "fail" }, held === "—" ? "✗ lost here" : `✗ ${held}`, finding.expected != null && `\nexpected ${spelled(finding.expected)}`);
  };
  return html("table", {},
    html("thead", {}, html("tr", {}, ["turn", "user", "answer", ...slots].map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, turns.map((turn) => html("tr", {}, html("td", {}, `${turn.turn} ${turn.node ?? "context"}`),
      html("td", { class: "said" }, spelled(turn.user)), html("td", { class: "said" }, spelled(turn.answer)), slots.map((name) => value(turn, name))))));
}

function moveInGrid(event) {
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (down === undefined) return;
  event.preventDefault();
  let cell = event.target.closest("td");
  do cell = $("grid").rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + right];
  while (cell && !cell.querySelector("button"));
  cell?.querySelector("button").click();
}

function searchOnSlash(event) {
  if (event.key !== "/" || event.target === $("search")) return;
  event.preventDefault();
  $("search").focus();
}

function toggleTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

$("verdict").className = tone(matrix.verdict);
const options = matrix.scenarios.map((scenario, index) =>
  html("option", { value: index }, `${MARKS[tone(scenario.verdict)]} ${scenario.id}, score ${scenario.score}`));
show("scenario", options).value = Math.max(0, matrix.scenarios.findIndex((scenario) => scenario.id === tasks[0]?.[0]));
$("scenario").onchange = () => openScenario($("scenario").value);
for (const id of ["status", "family", "defect", "search"]) $(id).oninput = drawGrid;
$("more").onclick = () => ((view.limit += 4 * PAGE), drawGrid());
$("theme").onclick = toggleTheme;
$("grid").onkeydown = moveInGrid;
document.onkeydown = searchOnSlash;
openScenario($("scenario").value);
