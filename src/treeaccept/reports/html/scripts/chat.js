// One conversation as a chat. `focus` is what to point out in it: { example, marks, slot, isRemembered, look, query }.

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
  const { example, query } = focus;
  const isOwn = turnNumber === example.turn;
  const isOrigin = !isOwn && turnNumber === example.cause?.turn;
  const pen = { marks: focus.marks.filter((mark) => mark.turn === turnNumber), query };
  const bubble = (who, text, ...path) => text && html("p", { class: `bubble ${who}` }, markedText(text, path, pen));
  const flag = isOwn ? example.message : isOrigin && `began here: ${example.cause.message}`;
  const looks = classes("turn", isOwn && "own", isOrigin && "origin", (isOwn || isOrigin) && focus.look);
  return html("li", { class: looks, "data-turn": turnNumber },
    html("p", { class: "turn-head" }, `Turn ${turnNumber}`, turn.node && html("b", {}, turn.node)),
    bubble("user", turn.user, "user"),
    (turn.asides ?? []).map((aside, index) => bubble("assistant", aside, "asides", index)),
    turn.earlier_calls > 0 && html("p", { class: "cut" }, `${counted(turn.earlier_calls, "earlier call")} not shown`),
    turn.calls.map((call, index) => callBox(call, ["calls", index], pen)),
    bubble("assistant", turn.answer, "answer"),
    heldLine(turn, turnNumber, focus, pen),
    flag && html("p", { class: "flag" }, `${SIGNS[focus.look]} ${flag}`));
}

const SIGNS = { failed: "✗", unjudged: "?", unasked: "–", passed: "✓" };

function callBox(call, path, pen) {
  const part = "error" in call ? "error" : "result";
  const sent = [...path, "arguments"];
  const hasArguments = "arguments" in call && (spelled(call.arguments) !== "{}" || marksUnder(sent, pen).length > 0);
  return html("div", { class: classes("call", part === "error" && "errored") },
    html("p", { class: "call-name" }, markedText(call.name, [...path, "name"], pen)),
    hasArguments && valueBlock(call.arguments, sent, pen),
    part in call
      ? outcomeOf(call[part], part, valueBlock(call[part], [...path, part], pen))
      : html("p", { class: "outcome quiet" }, "no result was recorded"));
}

// A long result is folded to one line, unless it is an error or has a mark.
function outcomeOf(outcome, part, block) {
  const label = html("b", {}, part);
  const text = spelled(outcome);
  if (text.length < 120 && !isRecord(outcome)) return html("div", { class: "outcome brief" }, label, block);
  return html("details", { class: "outcome", open: part === "error" || block.querySelector("mark") !== null },
    html("summary", {}, label, html("span", { class: "preview" }, text.slice(0, 200))), block);
}

// The finding's slot in every turn, and the rest of what was recorded, folded away unless it has a mark.
function heldLine(turn, turnNumber, focus, pen) {
  const named = (slots) => slots.size > 0 && Object.fromEntries(slots);
  const recorded = Object.entries({ given: named(turn.given), state: !turn.state_from_calls && named(turn.state), ...turn.recorded })
    .filter(([, value]) => value);
  const chip = focus.slot && slotChip(turn, turnNumber, focus, pen);
  if (!chip && !recorded.length) return null;
  const marks = pen.marks.filter((mark) => !(chip && isOnChip(mark, focus.slot)));
  const block = valueBlock(Object.fromEntries(recorded), [], { ...pen, marks });
  const keys = recorded.map(([key]) => key);
  const label = keys.length > 3 ? `${keys.slice(0, 2).join(", ")} and ${keys.length - 2} more` : keys.join(", ");
  return html("div", { class: "held" }, chip, recorded.length > 0 &&
    html("details", { open: block.querySelector("mark") !== null }, html("summary", {}, label), block));
}

const isOnChip = ({ path }, slot) => ["given", "state"].includes(path[0]) && path[1] === slot;

function slotChip(turn, turnNumber, { example, slot, look, isRemembered }, pen) {
  if (!isRemembered || turnNumber > example.turn) return null;
  const held = turn.state.has(slot) ? spelled(turn.state.get(slot)) : null;
  const lostAt = example.cause?.turn ?? example.turn;
  const chip = (...parts) => html("span", { class: "slot" }, html("b", {}, slot), " ", parts);
  if (look !== "failed" || turnNumber < lostAt) {
    const source = pen.marks.find((mark) => isOnChip(mark, slot) && mark.words?.[1] === held);
    return held && chip(source ? marked(source, held) : held, turn.given.has(slot) && " given here");
  }
  const expected = example.expected.length > 0 && `, expected ${example.expected.join(" or ")}`;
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
  centreIn(chat, visible("mark.found") ?? visible(".own mark:is(.wrong, .unsure)") ?? own.querySelector(".flag"));
}
