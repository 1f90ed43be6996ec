// The document's text, with inferred causes shaded and stated claims underlined.

const CLAIM_PARTS = ["cause", "effect", "signal"];

// Claims can overlap, so the text is cut at every bound.
function withClaims(doc, start, end, claims) {
  const spans = claims
    .flatMap((claim) => CLAIM_PARTS.map((part) => [part, claim[`${part}_start`], claim[`${part}_end`]]))
    .filter(([, from]) => from !== null);
  const bounds = [...new Set([start, end, ...spans.flatMap(([, from, to]) => [from, to])])].sort((a, b) => a - b);
  return bounds.slice(1).map((to, place) => {
    const from = bounds[place];
    const parts = [...new Set(spans.filter((span) => span[1] <= from && to <= span[2]).map(([part]) => part))];
    const text = excerpt(doc, from, to);
    if (!parts.length) return text;
    return el(`span.claim-${parts.join(".claim-")}`, { title: `Stated ${parts.join(" and ")}` }, text);
  });
}

function markedEvent(view, event) {
  const index = event.event_idx;
  const content = withClaims(view.doc, event.start_char, event.end_char, view.claimsByEvent.get(index) ?? []);
  const attributes = { id: `event-${index}`, tabindex: -1 };
  if (index === view.outcome?.effect_idx) return [el("span.event.outcome", attributes, content), tag("outcome", "Outcome")];
  const pair = view.candidates.get(index);
  if (!pair) return el("span.event", attributes, content);
  const label = `${percent(pair.probability)}: show the evidence for sentence ${index}`;
  const chip = { "aria-label": label, onclick: () => view.showEvidence(index) };
  return [
    el("span.event.shaded", { ...attributes, style: { "--probability": pair.probability } }, content),
    el(pair.is_cause ? "button.chip.is-cause" : "button.chip", chip, percent(pair.probability)),
  ];
}

function textSection(view) {
  let reached = 0;
  const between = (end) => el("span.muted", excerpt(view.doc, reached, end));
  const pieces = view.events.map((event) => {
    const before = between(event.start_char);
    reached = event.end_char;
    return [before, markedEvent(view, event)];
  });
  const legend = el(
    "p.legend",
    view.candidates.size > 0 && el("span", el("span.ramp"), "Inferred cause, by probability"),
    view.claims.length > 0 &&
      el("span", "Stated ", CLAIM_PARTS.map((part, place) => [place > 0 && ", ", el(`span.claim-${part}`, part)])),
  );
  return section("Text", el("div.text", { dir: "auto" }, pieces, between()), legend.children.length > 0 && legend);
}

