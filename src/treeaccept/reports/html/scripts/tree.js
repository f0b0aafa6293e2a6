// A scenario's tree, from left to right. A node or an edge looks as its worst family does.

const BOX_HEIGHT = 28;
const LINE_HEIGHT = 44;
const GAP = 52; // between columns
const LONGEST_NAME = 24;

// Each node stands one column after its furthest parent, and as near to its parents' lines as there is room.
function layOut(names, edges) {
  const places = new Map(names.map((name) => [name, { name, column: 0, waiting: 0, children: [], parents: [] }]));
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
  let left = 3;
  for (const column of columns) {
    const width = 34 + 7.6 * Math.min(LONGEST_NAME, column.reduce((most, { name }) => Math.max(most, name.length), 0));
    let next = 0;
    for (const place of column.sort((a, b) => wantedLine(a) - wantedLine(b))) {
      Object.assign(place, { line: Math.max(next, wantedLine(place)), left, width });
      next = place.line + 1;
    }
    left += width + GAP;
  }
  return { places, width: left - GAP + 3, lines: Math.max(...columns.map((column) => column.at(-1).line)) + 1 };
}

function wantedLine(place) {
  const before = place.parents.filter((parent) => parent.column + 1 === place.column);
  return before.length ? Math.min(...before.map((parent) => parent.line)) : 0;
}

// An edge that skips columns passes above them.
const liftOf = (from, to) => (to.column - from.column > 1 ? 22 * Math.min(to.column - from.column, 6) : 0);

// A step that is asked again: a badge on the corner of its node.
function loopShapes({ left, width, line }, top, sign) {
  const [x, y] = [left + width - 14, top + line * LINE_HEIGHT + BOX_HEIGHT / 2 + 3];
  return [svg("rect", { x: x - 17, y: y - 8, width: 34, height: 16, rx: 8 }), svg("text", { x, y, class: "small" }, `↻ ${sign}`)];
}

function edgeShapes(from, to, top, sign) {
  const lift = liftOf(from, to);
  const [y1, y2] = [from, to].map((place) => top + place.line * LINE_HEIGHT - (lift ? BOX_HEIGHT / 2 : 0));
  const x1 = from.left + from.width * (lift ? 0.7 : 1);
  const x2 = to.left + to.width * (lift ? 0.3 : 0);
  const isLone = !lift && to.parents.filter((parent) => parent.column === from.column).length === 1;
  const stub = isLone ? 15 : 0; // a straight end, which carries the sign
  const [cx, cy] = isLone ? [x2 - stub, y2] : [(x1 + x2) / 2, (y1 + y2) / 2 - 0.75 * lift];
  return [
    svg("path", { d: `M${x1} ${y1}C${x1 + 26} ${y1 - lift} ${x2 - stub - 26} ${y2 - lift} ${x2 - stub} ${y2}H${x2}` }),
    svg("circle", { cx, cy, r: 8.5 }),
    svg("text", { x: cx, y: cy }, sign),
  ];
}

function nodeShapes({ name, left, width, line }, top, sign) {
  const y = top + line * LINE_HEIGHT;
  const label = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;
  return [
    svg("rect", { x: left, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 7 }),
    svg("text", { x: left + width / 2, y }, `${sign} ${label}`),
  ];
}

function treeOf(scenario) {
  const rows = cellsByRow(scenario.cells);
  const worst = new Map([...rows].map(([id, cells]) => [id, worstOf(cells)]));
  const idsOf = (kind) => [...worst.keys()].filter((id) => worst.get(id).kind === kind);
  const hasFailed = (id) => worst.get(id).look === "failed"; // these edges are drawn last, on top
  const edges = idsOf("edge").sort((a, b) => hasFailed(a) - hasFailed(b)).map((id) => id.split("->"));
  const { places, width, lines } = layOut(idsOf("node"), edges.filter(([from, to]) => from !== to));
  const top = 18 + edges.reduce((most, [a, b]) => Math.max(most, 0.75 * liftOf(places.get(a), places.get(b)) + 8), 0);
  const primary = primaryOf(scenario);
  const part = (id, shapes) => {
    const cell = worst.get(id);
    const said = rows.get(id).map((one) => `${one.family}: ${cellWords(one)[0]}`);
    const attributes = { "data-id": id, class: classes(cell.look, primary.has(id) && "primary"), tabindex: -1 };
    return svg("a", { ...attributes, href: hrefOfCell(scenario, cell, {}) },
      svg("title", {}, [id, ...said].join("\n")), shapes(SIGNS[cell.look]));
  };
  const box = `0 0 ${width} ${top + (lines - 1) * LINE_HEIGHT + 27}`;
  return svg("svg", { id: "tree", viewBox: box, style: `--width: ${width}px`, "aria-label": "The scenario's tree" },
    edges.filter(([from, to]) => from !== to).map(([from, to]) => part(`${from}->${to}`, (sign) => edgeShapes(places.get(from), places.get(to), top, sign))),
    [...places.values()].map((place) => part(place.name, (sign) => nodeShapes(place, top, sign))),
    edges.filter(([from, to]) => from === to).map(([name]) => part(`${name}->${name}`, (sign) => loopShapes(places.get(name), top, sign))));
}

function markInTree(id) {
  if (!$("tree")) return;
  for (const part of $("tree").children) part.classList.toggle("chosen", part.dataset.id === id);
  centreIn($("tree").parentElement, $("tree").querySelector(".chosen text"));
}
