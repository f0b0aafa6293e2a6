// The state of the page is its address, after `#`. So a link, a reload and Back all work alike.

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const hrefOf = (address) => `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;
const hrefWith = (changes) => hrefOf({ ...readAddress(), ...changes });
const NO_FINDING = { finding: "", example: "", followed: "" }; // they hold only within one entry
const differIn = (names, one, other) => names.some((name) => one[name] !== other[name]);

let drawnAddress = {};
let drawAddress;

// Calls `draw(address, before)` now and at each change.
function followAddress(draw) {
  drawAddress = draw;
  addEventListener("hashchange", redraw);
  addEventListener("click", followLink);
  redraw();
}

function redraw() {
  const before = drawnAddress;
  drawnAddress = readAddress();
  if ($("search").value !== (drawnAddress.q ?? "")) $("search").value = drawnAddress.q ?? "";
  drawAddress(drawnAddress, before);
}

// A small step, such as one more letter of a search, replaces the last entry of the history.
function go(href, { isSmallStep = false } = {}) {
  const url = new URL(href, location.href);
  if (isSmallStep || url.href === location.href) history.replaceState(null, "", url);
  else history.pushState(null, "", url);
  redraw();
}

// The browser would ignore a link to the present address, though its row may have been scrolled out of view.
function followLink(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
}
