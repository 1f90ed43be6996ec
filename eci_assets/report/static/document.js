const CHOSEN_BY = {
  auto: "Chosen automatically as the main incident.",
  last: "The last sentence, as asked.",
  all: "Every event is explained in turn.",
  index: "Given by its index.",
  sentence: "Given as a sentence.",
};

function outcomeBanner(view, choose) {
  const { outcome, outcomes } = view;
  if (!outcome) return el("p.notice", "No outcome has been explained for this document.");
  const option = (one) =>
    el("option", { selected: one === outcome }, `${one.effect_idx}. ${clipped(one.text, 110)}`);
  const onchange = (event) => choose(outcomes[event.target.selectedIndex]);
  const outside = outcome.effect_idx >= view.events.length;
  return el(
    "section.card.banner",
    el("h2", "Outcome explained"),
    outcomes.length > 1 && el("select", { "aria-label": "Outcome explained", onchange }, outcomes.map(option)),
    el("p.statement", { dir: "auto" }, outcome.text),
    note(
      CHOSEN_BY[outcome.chosen_by],
      outside && " It is taken to follow the whole text.",
      outcome.effect_idx === 0 && " No event precedes it, so there are no candidate causes.",
    ),
  );
}

function explanation(doc, tables, outcome, choose) {
  const pairs = tables.pairs.filter((pair) => pair.effect_idx === outcome?.effect_idx);
  const verdicts = new Map();
  const view = {
    ...tables,
    doc,
    outcome,
    candidates: new Map(pairs.map((pair) => [pair.cause_idx, pair])),
    claimsByEvent: Map.groupBy(tables.claims, (claim) => claim.event_idx),
    eventText(index) {
      const event = tables.events[index];
      return event ? excerpt(doc, event.start_char, event.end_char) : outcome.text;
    },
    showEvidence(index) {
      verdicts.get(index).reveal();
      verdicts.get(index).firstChild.focus();
      verdicts.get(index).scrollIntoView({ block: "nearest" });
    },
  };
  for (const pair of pairs) verdicts.set(pair.cause_idx, verdict(view, pair));
  verdicts.get(pairs[0]?.cause_idx)?.reveal();
  return [
    outcomeBanner(view, choose),
    el("div.columns", textSection(view), graphSection(view)),
    pairs.length > 0 && section("Verdicts and their evidence", [...verdicts.values()]),
  ];
}

// The outcome of the likeliest pair, among those of the event that a link points to if it has any.
function firstOutcome({ outcomes, pairs }, causeIndex) {
  const linked = pairs.filter((pair) => pair.cause_idx === causeIndex);
  const [best] = sortedBy((linked.length ? linked : pairs).toReversed(), (pair) => pair.probability, true);
  return outcomes.find((outcome) => outcome.effect_idx === best?.effect_idx) ?? outcomes.at(-1);
}

async function documentPage(doc, kind, eventIndex) {
  const tables = await evidenceOf(doc);
  const [{ source, columns }] = tables.about;
  const body = el("div");
  const choose = (outcome) => {
    replace(body, explanation(doc, tables, outcome, choose));
    body.querySelector("select")?.focus();
  };
  choose(firstOutcome(tables, kind === "inferred" ? eventIndex : null));
  body.querySelector(`#event-${eventIndex}`)?.classList.add("linked");

  const neighbour = (step, title) => {
    const other = documents[doc.position + step];
    return other && el("a", { href: documentAddress(other) }, title);
  };
  const recurring = groups.filter((group) => group.quotes.some((quote) => quote.position === doc.position));
  const others = Object.entries(JSON.parse(columns));
  return [
    el("p.back", el("a", { href: "#overview" }, "← Overview"), neighbour(-1, "Previous"), neighbour(1, "Next")),
    el("div.heading", el("h1", doc.story_id), el("span.muted", source)),
    failures
      .filter((failure) => failure.position === doc.position)
      .map((failure) => el("p.notice", `Failed at ${failure.stage}: ${failure.message}`)),
    body,
    recurring.length > 0 &&
      section(
        "Also in other documents",
        el("ul.also", recurring.map((group) => el("li", groupLink(group), ` · ${count(group.documents, "document")}`))),
      ),
    others.length > 0 && disclosure("details.card", "Other columns of the input", () => facts(others)),
  ];
}

