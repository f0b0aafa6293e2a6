// The lower part of the detail: a list of findings, and an example of the chosen one.

const OUTCOMES = { cause: "failed", consequence: "failed", inherited: "failed", unjudged: "unjudged", doubt: "unjudged" };

// `linkTo(changes)` gives an address within this entry, and `causeLink(finding)` a link to what caused a finding.
function findingsView(findings, isWanted, address, search, { linkTo, causeLink, moreCommand, heading }) {
  const all = findings.map((finding, place) => ({ finding, place: place + 1 }));
  const wanted = all.filter(({ finding }) => isWanted(finding));
  const listed = wanted.length ? wanted : all;
  const chosen = listed.find(({ place }) => place === Number(address.finding))
    ?? listed.find(({ finding }) => search.inFindingItself(finding)) ?? listed[0];
  heading ??= all.length > 1 && counted(all.length, "finding");
  const items = listed.map(({ finding, place }) =>
    findingItem(finding, finding === chosen.finding, linkTo({ finding: place }), causeLink?.(finding), search));
  const focus = { slot: chosen.finding.slot, isRemembered: chosen.finding.is_remembered, look: OUTCOMES[chosen.finding.outcome] };
  return [
    heading && html("h3", {}, heading, listed.length < all.length && `, ${listed.length} matching`),
    html("ul", { id: "findings" }, items),
    exampleView(chosen.finding.examples, focus, address, search, (example) => linkTo({ finding: chosen.place, example })),
    moreCommand && chosen.finding.count > chosen.finding.examples.length
      && html("p", { class: "more" }, "More of them: ", html("code", {}, moreCommand)),
  ];
}

function findingItem(finding, isChosen, href, cause, search) {
  const marks = search.query ? [{ text: search.query, look: "found" }] : [];
  const look = OUTCOMES[finding.outcome];
  const follows = !cause && finding.caused_by && "follows from another finding here";
  const facts = [look === "unjudged" && (finding.outcome === "doubt" ? "doubt" : "not judged"), finding.check, follows || (!cause && finding.defect_class), finding.where];
  return html("li", { class: classes(look, isChosen && "chosen", cause && "caused") },
    html("a", { href, class: "statement", "aria-current": isChosen },
      html("span", { class: classes("count", finding.count > 0 && "numbered") }, SIGNS[look], finding.count > 0 && ` ${number(finding.count)}`), " ",
      html("span", {}, withMarks(finding.message, marks))),
    html("span", { class: "facts" }, facts.filter(Boolean).join(" · "), cause && [" · caused by ", cause]));
}

function exampleView(examples, focus, address, search, hrefOfExample) {
  if (!examples.length) return null;
  const searched = search.query ? Math.max(0, examples.findIndex(search.inExample)) : 0;
  const place = examples[address.example - 1] ? address.example - 1 : searched;
  const example = examples[place];
  const chat = data.chats[example.chat];
  const tabs = examples.map((_, index) =>
    html("a", { href: hrefOfExample(index + 1), "aria-current": index === place, "aria-label": `Example ${index + 1}` }, String(index + 1)));
  return [
    html("div", { class: "example-head" },
      html("nav", { id: "examples" }, html("b", {}, "Example"), examples.length > 1 && tabs),
      html("span", { class: "quiet" }, `${chat.name}, turn ${example.turn} of ${chat.length} · ${example.where}`)),
    chatOf(chat, { ...focus, example, query: search.query }),
  ];
}

// Draws the detail anew, and keeps the reader's place in the list of findings and the keyboard's focus.
function showDetail(...children) {
  const detail = $("detail");
  const scrolled = $("findings")?.scrollTop ?? 0;
  const focused = detail.contains(document.activeElement) && document.activeElement.closest("[id]").id;
  show(detail, children);
  if ($("findings")) {
    $("findings").scrollTop = scrolled;
    centreIn($("findings"), $("findings").querySelector(".chosen"));
  }
  if (focused) ($(focused)?.querySelector("[aria-current]") ?? detail).focus({ preventScroll: true });
  if (detail.querySelector(".chat")) scrollChat(detail.querySelector(".chat"));
}
