// The proof of an example as a short list, and the command that notes its finding as known.

// The marks of the example and of the fault that it follows from, in the order of the conversation.
function marksOf(example, look) {
  const all = [...(example.cause?.marks ?? []), ...example.marks];
  const distinct = new Map(all.map((mark) => [JSON.stringify([mark.turn, mark.path, mark.span]), mark]));
  return [...distinct.values()].map((mark) => ({ ...mark, isDoubt: look !== "failed" })).sort((a, b) => a.turn - b.turn);
}

function proofOf(marks) {
  if (!marks.length) return null;
  const hasNoSource = marks.some((mark) => mark.role === "unsourced") && !marks.some((mark) => mark.role === "source");
  return html("ol", { id: "proof", "aria-label": "The proof" },
    marks.map(proofLine),
    hasNoSource && html("li", { class: "quiet" }, "No such value had appeared in what the user, a tool or the system prompt gave."));
}

function proofLine(mark) {
  const [before, value, after] = mark.words ?? ["", mark.role === "missing" ? "missing" : "not on this page", ""];
  return html("li", {}, html("button", { onclick: () => scrollToMark(mark) },
    html("span", { class: "quiet" }, `Turn ${mark.turn} · `, breakable(mark.label)), " ",
    html("span", {}, before, html("mark", { class: lookOf(mark) }, value), after)));
}

function scrollToMark({ element, turn }) {
  const chat = $("detail").querySelector(".chat");
  const target = element?.isConnected ? element : chat.querySelector(`[data-turn="${turn}"]`);
  target.closest("details")?.setAttribute("open", "");
  centreIn(chat, target);
}

function knownCommand(example) {
  return example.id && commandLine("Not a fault, or not now:", `treeaccept known ${example.id} --reason "…"`);
}

// Where the clipboard is closed to the page, the command stays selected.
function commandLine(label, command) {
  const code = html("code", {}, command);
  const copy = ({ target }) => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(command).then(() => (target.textContent = "copied"), () => {});
  };
  return html("p", { class: "command" }, html("span", {}, label), " ", code, " ", html("button", { onclick: copy }, "copy"));
}
