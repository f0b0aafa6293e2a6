// The page of an audit: its lists move into the explorer, and the chosen entry's examples stand beside them.

const linksOfEntries = [...document.querySelectorAll("a.entry")]; // in the order of `data.entries`

function drawAudit(address, before) {
  const search = searchFor(address.q ?? "");
  const isItself = (entry) => search.inTexts(entry.name, entry.meaning, entry.counts, entry.heading);
  const shown = data.entries.filter((entry) => isItself(entry) || entry.findings.some(search.inFinding));
  const named = shown.find((entry) => address[entry.kind] === entry.name);
  const chosen = named ?? shown[0];
  data.entries.forEach((entry, place) => {
    const link = linksOfEntries[place];
    link.hidden = !shown.includes(entry);
    link.setAttribute("href", hrefOf({ q: address.q, [entry.kind]: entry.name }));
    link.setAttribute("aria-current", entry === chosen);
  });
  markInOverview(search);
  if (!chosen) return showDetail(html("p", { class: "empty" }, "Nothing matches."));
  const linkTo = (changes) => hrefOf({ q: address.q, [chosen.kind]: chosen.name, ...changes });
  const asked = address.check ?? address.doubt ?? address.tool;
  const isStale = asked && !data.entries.some((entry) => address[entry.kind] === entry.name);
  showDetail(isStale && staleNote(asked), entryHead(chosen), findingsView(chosen.findings, search.inFinding, address, search, { linkTo, heading: chosen.heading }));
  centreIn($("index"), linksOfEntries[data.entries.indexOf(chosen)]);
  if ((named || isStale) && address.q === before.q) reveal($("detail"));
}

function entryHead(entry) {
  return html("div", { class: "detail-head" },
    backLink("list"),
    html("h2", {}, breakable(entry.name)),
    html("span", { class: `badge ${entry.kind === "check" ? "failed" : "unjudged"}` }, entry.counts),
    html("p", { class: "meaning" }, entry.meaning));
}

for (const entry of data.entries) entry.findings = entry.findings.map(unpackedFinding);
show($("toolbar"), searchBox("Search the findings and their conversations"));
startShell();
if (data.entries.length) {
  $("index").append($("summary-lists"));
  followAddress(drawAudit);
} else {
  $("explorer").hidden = true;
}
