// What every page has: the explorer's frame, the theme, the search key and printing.

const THEME = "treeaccept-theme";
const isSideBySide = () => matchMedia("(min-width: 1000px)").matches && !$("explorer").classList.contains("stacked");

function startShell() {
  $("no-script").remove();
  $("explorer").hidden = false;
  document.querySelector("header").append(html("button", { id: "theme", onclick: toggleTheme, title: "Light or dark", "aria-label": "Light or dark" }, "◐"));
  withStorage((storage) => (document.documentElement.style.colorScheme = storage.getItem(THEME) ?? ""));
  addEventListener("keydown", searchOnSlash);
  addEventListener("beforeprint", openForPrint);
}

function reveal(pane) {
  (isSideBySide() ? $("explorer") : pane).scrollIntoView({ block: "start" });
}

function backLink(label) {
  return html("button", { class: "back", onclick: () => ($("index").querySelector('[aria-current="true"]') ?? $("index")).scrollIntoView({ block: "center" }) }, `↑ ${label}`);
}

function searchOnSlash(event) {
  if (event.key !== "/" || event.target === $("search")) return;
  event.preventDefault();
  $("search").focus();
}

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME, style.colorScheme));
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has none, and follows the system's theme after a reload.
  }
}

function openForPrint() {
  const closed = [...document.querySelectorAll(":is(#overview, #index, .turn.own) details:not([open])")];
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
}
