// Building elements. A child is appended as a node or as text, so nothing that was recorded is parsed as markup.

const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const number = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const unique = (values) => [...new Set(values)].filter(Boolean);
const classes = (...names) => names.filter(Boolean).join(" ");

// A name such as `order->ui_selected_object`, which may wrap after an underscore and before an arrow.
function breakable(name) {
  return name.split(/(?<=_)|(?=->)/).map((part, place) => [
    place > 0 && html("wbr", {}),
    part.startsWith("->") ? [html("span", { class: "unbroken" }, part.slice(0, 3)), part.slice(3)] : part,
  ]);
}

// Scrolls the pane that holds the element, and not the page.
function centreIn(pane, element) {
  if (!element) return;
  const inner = element.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  if (inner.top < outer.top + 24 || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.right) {
    pane.scrollLeft += inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2;
  }
}
