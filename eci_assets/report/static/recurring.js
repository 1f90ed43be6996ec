const LEADING_GROUPS = 5;
const KINDS = { inferred: "Inferred", stated: "Stated" };

const groupLink = (group) => el("a", { href: `#cause/${group.group_idx}` }, clipped(group.label, 160));

function groupCount(kind) {
  const field = `${kind}_documents`;
  return {
    title: KINDS[kind],
    largestFirst: true,
    key: (group) => group[field],
    cell: (group) => (group[field] ? tag(kind, number(group[field])) : el("span.muted", "–")),
  };
}

function groupColumns(quoted) {
  // The label is made from the first quote, so another document's shows more.
  const other = ({ quotes }) => quotes.find((one) => one.position !== quotes[0].position);
  const quote = (group) => quoted && el("div.muted", `Also: “${clipped(quoteText(other(group)))}”`);
  const most = groups.reduce((found, group) => Math.max(found, group.documents), 1);
  const spread = (group) => el("span.track", bar("neutral", group.documents / most));
  return [
    { title: "Cause", key: (group) => group.label, cell: (group) => [groupLink(group), quote(group)] },
    {
      title: "Documents",
      largestFirst: true,
      key: (group) => group.documents,
      cell: (group) => el("span.meter.wide", el("b", number(group.documents)), spread(group)),
    },
    groupCount("inferred"),
    groupCount("stated"),
  ];
}

function leadingGroups() {
  const columns = groupColumns(false);
  const rows = groups.slice(0, LEADING_GROUPS).map((group) => columns.map((column) => column.cell(group)));
  return section(
    "Recurring causes",
    el("div.groups", table(columns.map((column) => column.title), rows)),
    groups.length > LEADING_GROUPS && el("p.more", el("a", { href: "#causes" }, `All ${count(groups.length, "group")}`)),
  );
}

function groupsPage() {
  const heading = el("h1", "Recurring causes");
  if (!groups.length) return [heading, note("No cause recurs in two or more of these documents.")];
  const list = listing({
    name: "groups",
    noun: "group",
    items: groups,
    columns: groupColumns(true),
    searched: (group) => group.quotes.map(quoteText).join(" "),
    filters: {
      "Inferred by the models": (group) => group.inferred_documents,
      "Stated by the authors": (group) => group.stated_documents,
    },
  });
  return [
    heading,
    note("Causes grouped by meaning, the most often inferred first. Counts are of documents; one can count as both kinds."),
    el("div.card", list),
  ];
}

function groupPage(group) {
  const source = (quote) => documents[quote.position];
  const columns = [
    {
      title: "Document",
      key: (quote) => source(quote).story_id,
      cell: (quote) => documentLink(source(quote), quote.kind, quote.event),
    },
    { title: "Kind", key: (quote) => quote.kind, cell: (quote) => tag(quote.kind, KINDS[quote.kind]) },
    { title: "Quote", key: quoteText, cell: (quote) => clipped(quoteText(quote), 600) },
  ];
  const list = listing({
    name: `group ${group.group_idx}`,
    noun: "quote",
    items: group.quotes,
    columns,
    searched: (quote) => `${source(quote).story_id} ${quoteText(quote)}`,
    filters: Object.fromEntries(Object.entries(KINDS).map(([kind, title]) => [title, (quote) => quote.kind === kind])),
  });
  return [
    el("p.back", el("a", { href: "#causes" }, "← Recurring causes")),
    el("h1", clipped(group.label)),
    note(
      `In ${count(group.documents, "document")}: inferred in ${number(group.inferred_documents)}, `,
      `stated by the author in ${number(group.stated_documents)}. The most typical quotes come first.`,
    ),
    el("div.card", list),
  ];
}

