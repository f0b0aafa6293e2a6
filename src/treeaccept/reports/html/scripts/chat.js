// One conversation as a chat. `focus` is what to point out in it: { example, slot, look, query }.

function chatOf(chat, focus) {
  const items = [];
  let next = 1;
  const noteCut = (until) => {
    const cut = until - next === 1 ? `Turn ${next} is` : `Turns ${next} to ${until - 1} are`;
    if (until > next) items.push(html("li", { class: "cut" }, `${cut} not shown`));
  };
  for (const [key, place] of Object.entries(chat.turns)) {
    noteCut(Number(key));
    items.push(turnItem(turnAt(place), Number(key), focus));
    next = Number(key) + 1;
  }
  noteCut(chat.length + 1);
  return html("ol", { class: "chat", tabindex: 0, "aria-label": "The conversation" }, items);
}

function turnItem(turn, turnNumber, focus) {
  const { example } = focus;
  const isOwn = turnNumber === example.turn;
  const isOrigin = turnNumber === example.began;
  const marks = marksOf(focus, turnNumber);
  const bubble = (who, text) => text && html("p", { class: `bubble ${who}` }, withMarks(text, marks));
  const flag = isOwn ? example.message : isOrigin && `began here: ${example.began_message}`;
  return html("li", { class: classes("turn", isOwn && "own", isOrigin && "origin", (isOwn || isOrigin) && focus.look) },
    html("p", { class: "turn-head" }, `Turn ${turnNumber}`, turn.node && html("b", {}, turn.node)),
    bubble("user", turn.user),
    (turn.asides ?? []).map((aside) => bubble("assistant", aside)),
    turn.earlier_calls > 0 && html("p", { class: "cut" }, `${counted(turn.earlier_calls, "earlier call")} not shown`),
    turn.calls.map((call) => callBox(call, marks, focus.slot)),
    bubble("assistant", turn.answer),
    heldLine(turn, turnNumber, focus, marks),
    flag && html("p", { class: "flag" }, `${SIGNS[focus.look]} ${flag}`));
}

const SIGNS = { failed: "✗", unjudged: "?", unasked: "–", passed: "✓" };

// The right value is marked up to the failing turn, and the wrong one from where the fault began.
function marksOf({ example, look, query }, turnNumber) {
  const marks = query ? [{ text: query, look: "found" }] : [];
  if (turnNumber > example.turn || look !== "failed") return marks;
  const wrong = turnNumber >= (example.began ?? example.turn) ? example.actual : [];
  return [
    ...wrong.map((text) => ({ text, look: "wrong" })),
    ...example.expected.map((text) => ({ text, look: "right" })),
    ...marks,
  ];
}

function callBox(call, marks, slot) {
  const hasFailed = "error" in call;
  const outcome = hasFailed ? call.error : call.result;
  const hasArguments = "arguments" in call && spelled(call.arguments) !== "{}";
  return html("div", { class: classes("call", hasFailed && "errored") },
    html("p", { class: "call-name" }, withMarks(call.name, marks)),
    hasArguments && valueBlock(call.arguments, marks, slot),
    outcome === undefined
      ? html("p", { class: "outcome quiet" }, "no result was recorded")
      : outcomeOf(outcome, hasFailed, valueBlock(outcome, marks, slot)));
}

// A long result is folded to one line, unless it is an error or holds what is searched for.
function outcomeOf(outcome, hasFailed, block) {
  const label = html("b", {}, hasFailed ? "error" : "result");
  const text = spelled(outcome);
  if (text.length < 120 && !isRecord(outcome)) return html("div", { class: "outcome brief" }, label, block);
  const isOpen = hasFailed || block.querySelector("mark.found") !== null;
  return html("details", { class: "outcome", open: isOpen },
    html("summary", {}, label, html("span", { class: "preview" }, previewOf(text, block.querySelector("mark.wrong") ?? block.querySelector("mark")))), block);
}

// The start of a result, or the part around its first mark.
function previewOf(text, mark) {
  const at = mark ? text.indexOf(mark.textContent) : -1;
  if (at < 0) return text.slice(0, 200);
  const after = at + mark.textContent.length;
  return [at > 16 && "…", text.slice(Math.max(0, at - 16), at), mark.cloneNode(true), text.slice(after, after + 200)];
}

// The finding's slot in every turn, and the rest of what was recorded folded away.
function heldLine(turn, turnNumber, focus, marks) {
  const named = (slots) => slots.size > 0 && Object.fromEntries(slots);
  const recorded = Object.entries({ given: named(turn.given), state: !turn.state_from_calls && named(turn.state), ...turn.recorded })
    .filter(([, value]) => value);
  const chip = focus.slot && slotChip(turn, turnNumber, focus);
  if (!chip && !recorded.length) return null;
  const block = valueBlock(Object.fromEntries(recorded), marks, focus.slot);
  const keys = recorded.map(([key]) => key);
  const label = keys.length > 3 ? `${keys.slice(0, 2).join(", ")} and ${keys.length - 2} more` : keys.join(", ");
  const isOpen = block.querySelector(turnNumber === focus.example.turn && !chip ? "mark" : "mark.found") !== null;
  return html("div", { class: "held" }, chip, recorded.length > 0 &&
    html("details", { open: isOpen }, html("summary", {}, label), block));
}

function slotChip(turn, turnNumber, { example, slot, look, isRemembered }) {
  if (!isRemembered || turnNumber > example.turn) return null;
  const held = turn.state.has(slot) ? spelled(turn.state.get(slot)) : null;
  const lostAt = example.began ?? example.turn;
  const chip = (...parts) => html("span", { class: "slot" }, html("b", {}, slot), " ", parts);
  if (look !== "failed" || turnNumber < lostAt) {
    return held && chip(withMarks(held, marksOf({ example, look }, turnNumber)), turn.given.has(slot) && " given here");
  }
  const expected = example.expected.length > 0 && [", expected ", html("mark", { class: "right" }, example.expected.join(" or "))];
  const isJudged = turnNumber === lostAt || turnNumber === example.turn;
  if (!isJudged && held === null) return null;
  const wrong = turnNumber === example.turn ? example.actual.join(", ") : held;
  return chip(html("mark", { class: "wrong" }, wrong || (turnNumber === lostAt ? "lost here" : "still lost")), isJudged && expected);
}

// Shows the marked turn under as much as fits of what led to it, and in any case the marked or searched value.
function scrollChat(chat) {
  const visible = (selector) => [...chat.querySelectorAll(selector)].find((mark) => mark.checkVisibility());
  const own = chat.querySelector(".turn.own");
  chat.scrollTop = Math.min(own.offsetTop, own.offsetTop + own.offsetHeight + 24 - chat.clientHeight);
  centreIn(chat, visible("mark.found") ?? visible(".own mark.wrong") ?? own.querySelector(".flag"));
}
