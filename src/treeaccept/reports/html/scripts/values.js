// Recorded values as text, with some of them marked. A mark is { text, look }, and `look` is its class.

const SHORT = 4; // a shorter value, such as 2 or "no", stands in many places by chance

function spelled(value) {
  if (Array.isArray(value)) return `[${value.map(spelled).join(", ")}]`;
  if (isRecord(value)) return `{${Object.entries(value).map(([key, item]) => `${key}: ${spelled(item)}`).join(", ")}}`;
  return value === "" ? '""' : String(value);
}

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// What is searched for matches anywhere. A value matches as whole words, whatever Markdown stands among them.
function patternOf(mark) {
  if (mark.look === "found") return mark.text.split(/\s+/).map(literally).join("\\s+");
  const pieces = mark.text.replace(/(?<=.)…$/, "").match(/[\p{L}\p{N}]+|\s+|[^]/gu);
  const text = pieces.map((piece) => (piece.trim() ? literally(piece) : "\\s+")).join("[*`]{0,3}");
  const joined = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}_]";
  return `(?<!${joined}|\\d[.,:](?=\\d))${text}(?!${joined}|[.,:]\\d)`;
}

function withMarks(text, marks) {
  if (!marks.length) return text;
  const ordered = marks.toSorted((a, b) => b.text.length - a.text.length);
  const pattern = new RegExp(ordered.map((mark) => `(${patternOf(mark)})`).join("|"), "giu");
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(pattern)) {
    const { look } = ordered[match.slice(1).findIndex((group) => group !== undefined)];
    parts.push(text.slice(end, match.index), html("mark", { class: look }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

// A line for each key of an object, or for each item of a list.
function valueBlock(value, marks, slot) {
  const sure = marks.filter((mark) => mark.look === "found" || mark.text.length >= SHORT);
  const marksFor = (key, item) => (key === slot || (!slot && typeof item !== "object") ? marks : sure);
  if (isRecord(value)) {
    return html("dl", { class: "value" }, Object.entries(value).map(([key, item]) => [
      html("dt", {}, withMarks(key, sure.filter((mark) => mark.look === "found"))),
      html("dd", {}, lines(item, marksFor(key, item))),
    ]));
  }
  return html("div", { class: "value" }, lines(value, sure));
}

function lines(value, marks) {
  const isTable = Array.isArray(value) && value.some(isRecord);
  return (isTable ? value : [value]).map((item) => html("div", {}, withMarks(spelled(item), marks)));
}
