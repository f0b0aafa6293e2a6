// Recorded values as text. A pen is what to point out in one turn: { marks, query }. A mark comes from proof.py.

const PLAIN = { marks: [], query: "" };

function spelled(value) {
  if (Array.isArray(value)) return `[${value.map(spelled).join(", ")}]`;
  if (isRecord(value)) return `{${Object.entries(value).map(([key, item]) => `${key}: ${spelled(item)}`).join(", ")}}`;
  return value === "" ? '""' : String(value);
}

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// The text, with what is searched for marked.
function withFound(text, query) {
  if (!query) return text;
  const parts = text.split(new RegExp(`(${query.split(/\s+/).map(literally).join("\\s+")})`, "iu"));
  return parts.map((part, place) => (place % 2 ? html("mark", { class: "found" }, part) : part));
}

const marksUnder = (path, pen) => pen.marks.filter((mark) => path.every((key, depth) => mark.path[depth] === key));
const marksAt = (path, pen) => marksUnder(path, pen).filter((mark) => mark.path.length === path.length && mark.words);
const lookOf = (mark) => (mark.role === "source" ? "right" : mark.isDoubt ? "unsure" : "wrong");

// The mark keeps its element, so that the list of the proof can scroll to it.
const marked = (mark, ...children) => (mark.element = html("mark", { class: lookOf(mark) }, children));

function markedText(text, path, pen) {
  const parts = [];
  let done = 0;
  for (const mark of marksAt(path, pen).toSorted((a, b) => (a.span?.[0] ?? 0) - (b.span?.[0] ?? 0))) {
    const [start, end] = mark.span ?? [0, text.length];
    if (start < done) continue;
    parts.push(withFound(text.slice(done, start), pen.query), marked(mark, withFound(text.slice(start, end), pen.query)));
    done = end;
  }
  return [parts, withFound(text.slice(done), pen.query)];
}

// As `spelled`, with its marks. A marked object has the mark on its key.
function markedValue(value, path, pen) {
  const hasParts = value !== null && typeof value === "object";
  if (!hasParts || !marksUnder(path, pen).length) return markedText(spelled(value), path, pen);
  if (Array.isArray(value) && marksAt(path, pen).length) return markedText(spelled(value), path, pen);
  const parts = Array.isArray(value)
    ? value.map((item, index) => markedValue(item, [...path, index], pen))
    : Object.entries(value).map(([key, item]) => [markedKey(key, item, path, pen), ": ", markedValue(item, [...path, key], pen)]);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  return [open, parts.map((part, place) => [place > 0 && ", ", part]), close];
}

const markedKey = (key, item, path, pen) => (isRecord(item) ? markedText(key, [...path, key], pen) : withFound(key, pen.query));

// A line for each key of an object, or for each item of a list.
function valueBlock(value, path = [], pen = PLAIN) {
  if (!isRecord(value)) return html("div", { class: "value" }, lines(value, path, pen));
  const missing = marksUnder(path, pen).filter((mark) => mark.role === "missing" && mark.path.length === path.length + 1);
  const missingAt = new Map(missing.map((mark) => [mark.path.at(-1), mark]));
  return html("dl", { class: "value" }, [...new Set([...Object.keys(value), ...missingAt.keys()])].map((key) => [
    html("dt", {}, markedKey(key, value[key], path, pen)),
    html("dd", {},
      Object.hasOwn(value, key) && lines(value[key], [...path, key], pen),
      missingAt.has(key) && marked(missingAt.get(key), "missing")),
  ]));
}

function lines(value, path, pen) {
  const isTable = Array.isArray(value) && value.some(isRecord) && !marksAt(path, pen).length;
  if (!isTable) return html("div", {}, markedValue(value, path, pen));
  return value.map((item, index) => html("div", {}, markedValue(item, [...path, index], pen)));
}
