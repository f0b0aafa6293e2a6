// Whether a finding, an example or any text holds what is searched for. The text of a turn is made when first asked for.

const folded = (text) => text.toLowerCase().replace(/\s+/g, " ");
const textsOfTurns = [];

function textOfTurn(place) {
  if (!(place in textsOfTurns)) {
    const { node, user, asides, answer, given, state, calls, recorded } = turnAt(place);
    const values = [node, user, asides, answer, recorded, ...calls.flatMap(Object.values)];
    const slots = [...given, ...state].map(([slot, value]) => `${slot}: ${spelled(value)}`);
    textsOfTurns[place] = folded([...values.filter((value) => value != null).map(spelled), ...slots].join(" | "));
  }
  return textsOfTurns[place];
}

function searchFor(query) {
  const wanted = folded(query.trim());
  const inTexts = (...texts) => texts.flat(Infinity).some((text) => text && folded(text).includes(wanted));
  const chats = new Map();
  const inChat = (place) => {
    if (!chats.has(place)) {
      const { name, turns } = data.chats[place];
      chats.set(place, inTexts(name) || Object.values(turns).some((turn) => textOfTurn(turn).includes(wanted)));
    }
    return chats.get(place);
  };
  const inExample = (example) => inTexts(example.message, example.cause?.message, example.where, example.id) || inChat(example.chat);
  const inFindingItself = (finding) =>
    inTexts(finding.message, finding.check, finding.slot, finding.defect_class, finding.caused_by, finding.where, finding.by);
  const inFinding = (finding) => inFindingItself(finding) || finding.examples.some(inExample);
  return { query: query.trim(), inTexts, inExample, inFindingItself, inFinding };
}

const openedBySearch = [];

// Marks the entries of the summary that hold the text, and counts them.
function markInOverview(search) {
  let count = 0;
  for (const details of openedBySearch.splice(0)) details.open = false;
  for (const item of $("overview").querySelectorAll("li, header")) {
    const isFound = Boolean(search.query) && search.inTexts(item.textContent);
    item.classList.toggle("found", isFound);
    const fold = isFound && item.closest("details:not([open])");
    if (fold) openedBySearch.push(Object.assign(fold, { open: true }));
    count += isFound;
  }
  return count;
}

function searchBox(label) {
  const search = ({ target }) => {
    go(hrefWith({ q: target.value, ...NO_FINDING }), { isSmallStep: "q" in readAddress() });
    reveal(target); // the summary above may have grown, and the results stand below
  };
  return html("input", { id: "search", type: "search", placeholder: `${label}  ( / )`, "aria-label": label, oninput: search });
}
