// Building blocks. Text only ever enters the page as text nodes, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((entry) => element.style.setProperty(...entry));
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

// el("p.note", {title: "optional attributes"}, ...children). Children that are null or false are left out.
function el(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  return fill(element, children[0]?.constructor === Object ? children.shift() : {}, children);
}

function svg(name, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const percent = (share) => (share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const decimal = (value) => value.toFixed(2).replace(/^-(?=0\.00)/, "").replace("-", "−");
const signed = (value) => (value >= 0.005 ? "+" : "") + decimal(value);
const tag = (kind, text) => el(`span.tag.${kind}`, text);
const note = (...text) => el("p.note", text);
const section = (title, ...content) => el("section.card", el("h2", title), content);
const bar = (kind, share) => el(`span.bar.${kind}`, { style: { width: `${100 * share}%` } });

function clipped(text, length = 220) {
  return text.length > length ? `${text.slice(0, length).replace(/\s\S{0,30}$|[\ud800-\udbff]$/, "")}…` : text;
}

function facts(entries) {
  return el("dl.facts", entries.filter(Boolean).map(([name, value]) => el("div", el("dt", name), el("dd", value))));
}

// On a narrow screen each row becomes a card, and each cell shows its column's title.
function table(titles, rows, headers = titles.map((title) => el("th", { scope: "col" }, title))) {
  const cells = (row) => row.map((cell, place) => el("td", { "data-title": titles[place] }, cell));
  return el("table", el("thead", el("tr", headers)), el("tbody", rows.map((row) => el("tr", cells(row)))));
}

// A disclosure whose content is made when it is first opened.
function disclosure(selector, summary, content) {
  const details = el(selector, el("summary", summary));
  details.reveal = () => {
    if (details.children.length === 1) fill(details, {}, [content()]);
    details.open = true;
  };
  details.addEventListener("toggle", () => details.open && details.reveal());
  return details;
}

