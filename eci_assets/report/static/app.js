// Shows the page that the address names: #overview, #causes, #cause/3, #document/7/inferred/2, #failures or #guide.

const main = document.querySelector("main");

async function pageAt(address) {
  const [name, index, kind, event] = address.slice(1).split("/");
  if (name === "causes") return ["#causes", groupsPage()];
  if (name === "cause" && groups[Number(index)]) return ["#causes", groupPage(groups[Number(index)])];
  if (name === "failures") return ["#failures", failuresPage()];
  if (name === "guide") return ["#guide", document.querySelector("template").content.cloneNode(true)];
  const doc = name === "document" && documents[Number(index)];
  return ["#overview", doc ? await documentPage(doc, kind, parseInt(event)) : overviewPage()];
}

// By address, so that going back returns to the same row.
const scrolls = new Map();

async function show(change) {
  const address = location.hash;
  if (change) scrolls.set(new URL(change.oldURL).hash || "#overview", scrollY);
  const [current, content] = await pageAt(address);
  if (address !== location.hash) return;
  replace(main, content);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === current ? "page" : null;
  const heading = main.querySelector("h1");
  heading.tabIndex = -1;
  if (change) heading.focus({ preventScroll: true });
  scrollTo(0, address.startsWith("#document") ? 0 : (scrolls.get(address || "#overview") ?? 0));
  main.querySelector(".linked")?.focus();
}

const time = document.querySelector("time");
time.textContent = new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
if (failures.length) document.querySelector("nav a[href='#failures']").append(" ", tag("flag", number(failures.length)));
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
show();
