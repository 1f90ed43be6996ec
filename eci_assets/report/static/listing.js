// A table that can be searched, filtered and sorted. It draws one page of rows, however many there are.

const PAGE_ROWS = 50;
const collator = new Intl.Collator("en", { numeric: true });
// By listing, so that going back finds it as it was left.
const listingStates = new Map();

function sortedBy(items, key, descending) {
  const keyed = items.map((item) => [key(item), item]);
  const compare = (a, b) => (descending ? -1 : 1) * (typeof a === "string" ? collator.compare(a, b) : a - b);
  keyed.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : compare(a, b)));
  return keyed.map(([, item]) => item);
}

// A column has `title` and `cell(item)`, and `key(item)` if it sorts. `filters` maps titles to tests.
function listing({ name, noun, items, columns, searched, filters = {} }) {
  if (!listingStates.has(name)) listingStates.set(name, { query: "", filter: "", sort: -1, page: 0 });
  const state = listingStates.get(name);
  const status = el("span.status", { role: "status" });
  const body = el("div");
  const turn = (step) => () => {
    state.page += step;
    draw();
    root.scrollIntoView();
    body.querySelector("tbody a")?.focus({ preventScroll: true });
  };
  const previous = el("button", { onclick: turn(-1) }, "Previous");
  const next = el("button", { onclick: turn(1) }, "Next");
  const pageNumber = el("span.status");
  const pager = el("div.pager", previous, pageNumber, next);
  let shown;

  function select() {
    const terms = state.query.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (item) => terms.every((term) => (item.searched ??= searched(item).toLowerCase()).includes(term));
    shown = items.filter((item) => (!state.filter || filters[state.filter](item)) && matches(item));
    if (state.sort >= 0) shown = sortedBy(shown, columns[state.sort].key, state.descending);
    draw();
  }

  function change(changes) {
    Object.assign(state, changes, { page: 0 });
    select();
  }

  function header({ title, key, largestFirst = false }, place) {
    if (!key) return el("th", { scope: "col" }, title);
    const sorted = state.sort === place;
    const onclick = () => {
      change({ sort: place, descending: sorted ? !state.descending : largestFirst });
      body.querySelectorAll("th")[place].firstChild.focus();
    };
    const order = sorted && (state.descending ? "descending" : "ascending");
    return el("th.sorts", { scope: "col", "aria-sort": order }, el("button", { onclick }, title));
  }

  function draw() {
    const pages = Math.ceil(shown.length / PAGE_ROWS);
    const page = shown.slice(state.page * PAGE_ROWS, (state.page + 1) * PAGE_ROWS);
    const rows = page.map((item) => columns.map((column) => column.cell(item)));
    const titles = columns.map((column) => column.title);
    replace(body, rows.length ? table(titles, rows, columns.map(header)) : note(`No ${noun} matches.`));
    status.textContent = (shown.length < items.length ? `${number(shown.length)} of ` : "") + count(items.length, noun);
    pageNumber.textContent = `Page ${number(state.page + 1)} of ${number(pages)}`;
    pager.hidden = pages < 2;
    previous.disabled = state.page === 0;
    next.disabled = state.page >= pages - 1;
  }

  const label = `Search ${noun}s`;
  const oninput = (event) => change({ query: event.target.value });
  const search = el("input", { type: "search", placeholder: label, "aria-label": label, value: state.query, oninput });
  const useful = Object.keys(filters).filter((title) => items.some(filters[title]));
  const choice = el(
    "select",
    { "aria-label": "Show", onchange: (event) => change({ filter: event.target.value }) },
    el("option", { value: "" }, `All ${noun}s`),
    useful.map((title) => el("option", { selected: title === state.filter }, title)),
  );
  const root = el(`div.listing.${noun}s`, el("div.tools", search, useful.length > 0 && choice, status), body, pager);
  select();
  return root;
}

