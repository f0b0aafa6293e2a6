// The lower part of the detail: a list of findings, and an example of the chosen one.

const OUTCOMES = { cause: "failed", consequence: "failed", inherited: "failed", unjudged: "unjudged", doubt: "unjudged" };

const FEW_FINDINGS = 8; // a longer list is grouped by slot

// `linkTo(changes)` gives an address within this entry, and `causeLink(finding, example)` a link to what caused a finding.
function findingsView(findings, isWanted, address, search, { linkTo, causeLink, moreCommand, heading }) {
  const wanted = findings.filter((finding) => finding.key === address.finding || isWanted(finding));
  const groups = groupsOf(wanted.length ? wanted : findings);
  const listed = groups.flatMap((group) => group.findings);
  const chosen = listed.find(({ key }) => key === address.finding) ?? listed.find(search.inFindingItself) ?? listed[0];
  const example = chosenExample(chosen.examples, address, search);
  const item = (finding) => {
    const cause = causeLink?.(finding, finding === chosen ? example : finding.examples[0]);
    return findingItem(finding, finding === chosen, linkTo({ finding: finding.key }), cause, search);
  };
  const group = ({ title, findings: own }) => (!title ? own.map(item) : html("li", { class: "group" },
    html("details", { open: own.includes(chosen) }, html("summary", {}, title), html("ul", {}, own.map(item)))));
  heading ??= findings.length > 1 && counted(findings.length, "finding");
  const focus = { slot: chosen.slot, isRemembered: chosen.is_remembered, look: OUTCOMES[chosen.outcome], query: search.query };
  return [
    staleExample(address, chosen, example),
    heading && html("h3", {}, heading, listed.length < findings.length && `, ${listed.length} matching`),
    html("ul", { id: "findings" }, groups.map(group)),
    example && exampleView(chosen.examples, example, focus, (key) => linkTo({ finding: chosen.key, example: key, followed: address.followed })),
    moreCommand && chosen.count > chosen.examples.length && commandLine("More of them:", moreCommand),
  ];
}

const STANDINGS = { cause: "", consequence: "inherited", inherited: "inherited", unjudged: "not judged", doubt: "doubts" };
const rankOf = (finding) => Object.values(STANDINGS).indexOf(STANDINGS[finding.outcome]);
const countOf = (findings) => findings.reduce((total, finding) => total + finding.count, 0);

// A row's own failures come first, and among equals the commonest.
function groupsOf(findings) {
  const sorted = findings.toSorted((a, b) => rankOf(a) - rankOf(b) || b.count - a.count);
  const nameOf = (finding) => [finding.slot ?? finding.check, STANDINGS[finding.outcome]].filter(Boolean).join(", ");
  const groups = [...Map.groupBy(sorted, nameOf)];
  if (sorted.length <= FEW_FINDINGS || groups.length === 1) return [{ findings: sorted }];
  return groups
    .sort(([, a], [, b]) => rankOf(a[0]) - rankOf(b[0]) || countOf(b) - countOf(a))
    .map(([name, own]) => ({ title: [countMark(own[0], countOf(own)), " ", name], findings: own }));
}

function countMark(finding, count) {
  const sign = STANDINGS[finding.outcome] === "inherited" ? "↳" : SIGNS[OUTCOMES[finding.outcome]];
  return html("span", { class: classes("count", OUTCOMES[finding.outcome], count > 0 && "numbered") }, sign, count > 0 && ` ${number(count)}`);
}

function findingItem(finding, isChosen, href, cause, search) {
  const look = OUTCOMES[finding.outcome];
  const follows = !cause && finding.caused_by && "follows from another finding here";
  const standing = look === "unjudged" && (finding.outcome === "doubt" ? "doubt" : "not judged");
  const facts = [standing, finding.check, follows || (!cause && finding.defect_class), finding.where];
  return html("li", { class: classes("finding", isChosen && "chosen", cause && "caused") },
    html("a", { href, class: "statement", "aria-current": isChosen },
      countMark(finding, finding.count), " ", html("span", {}, withFound(finding.message, search.query))),
    html("span", { class: "facts" }, facts.filter(Boolean).join(" · "), cause && [" · caused by ", cause]));
}

const chosenExample = (examples, address, search) =>
  examples.find(({ key }) => key === address.example) ?? (search.query ? examples.find(search.inExample) : null) ?? examples[0];

function exampleView(examples, example, focus, hrefOfExample) {
  const chat = data.chats[example.chat];
  const marks = marksOf(example, focus.look);
  const tabs = examples.map((one, index) =>
    html("a", { href: hrefOfExample(one.key), "aria-current": one === example, "aria-label": `Example ${index + 1}` }, String(index + 1)));
  return [
    html("div", { class: "example-head" },
      html("nav", { id: "examples" }, html("b", {}, "Example"), examples.length > 1 && tabs),
      example.by && html("span", { class: "badge opinion" }, `an opinion of ${example.by}`),
      html("span", { class: "quiet" }, `${chat.name}, turn ${example.turn} of ${chat.length} · ${example.where}`)),
    proofOf(marks),
    chatOf(chat, { ...focus, example, marks }),
    knownCommand(example),
  ];
}

const staleNote = (what, why = "this report does not have") =>
  html("p", { id: "stale", class: "unjudged", role: "alert" }, `The link names ${what}, which ${why}.`);

function staleExample(address, finding, example) {
  if (address.finding && address.finding !== finding?.key) return staleNote("a finding");
  return address.example && address.example !== example?.key && staleNote("an example");
}

// Draws the detail anew, and keeps the reader's place in the list of findings and the keyboard's focus.
function showDetail(...children) {
  const detail = $("detail");
  const scrolled = $("findings")?.scrollTop ?? 0;
  const focused = detail.contains(document.activeElement) && document.activeElement.closest("[id]").id;
  const placeOf = (part) => ["#stale", ".chat", ".command"].find((selector) => part.matches(selector)) ?? ".about";
  const parts = Map.groupBy(children.flat(Infinity).filter(Boolean), placeOf);
  show(detail,
    html("div", { class: "about" }, parts.get("#stale")?.[0], parts.get(".about")),
    parts.get(".chat"),
    html("div", { class: "commands" }, parts.get(".command")));
  if ($("findings")) {
    $("findings").scrollTop = scrolled;
    centreIn($("findings"), $("findings").querySelector(".chosen"));
  }
  centreIn(detail.querySelector(".about"), $("proof"));
  if (focused) ($(focused)?.querySelector("[aria-current]") ?? detail).focus({ preventScroll: true });
  if (detail.querySelector(".chat")) scrollChat(detail.querySelector(".chat"));
}
