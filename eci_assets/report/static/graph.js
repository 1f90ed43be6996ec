// The causal graph: events down the page in the text's order, joined by arcs, and under them the author's claims.

const ROW_HEIGHT = 58;
const GUTTER = 92;

function arc(pair, rows) {
  // Arcs leave below a node's middle and arrive above it, so that a chain's ends do not meet.
  const from = (rows.get(pair.cause_idx) + 0.5) * ROW_HEIGHT + 7;
  const to = (rows.get(pair.effect_idx) + 0.5) * ROW_HEIGHT - 7;
  const bend = GUTTER - 18 - (GUTTER - 4) * (1 - Math.exp((from - to) / (4 * ROW_HEIGHT)));
  const path = `M${GUTTER},${from} C${bend},${from} ${bend},${to} ${GUTTER - 9},${to}`;
  return svg(
    "g",
    { class: "edge" },
    svg("title", {}, `Sentence ${pair.cause_idx} to ${pair.effect_idx}: ${percent(pair.probability)}`),
    svg("path", { d: path, "stroke-width": 0.5 + 2.5 * pair.probability }),
    svg("polygon", { points: `${GUTTER - 10},${to - 5} ${GUTTER - 1},${to} ${GUTTER - 10},${to + 5}` }),
  );
}

function inferredGraph(view, edges) {
  const ends = edges.flatMap((pair) => [pair.cause_idx, pair.effect_idx]);
  const indices = [...new Set(ends)].sort((a, b) => a - b);
  const rows = new Map(indices.map((index, row) => [index, row]));
  const node = (index) => {
    const pair = view.candidates.get(index);
    const text = view.eventText(index);
    return el(
      index === view.outcome.effect_idx ? "li.node.outcome" : "li.node",
      { title: text },
      el("span.number", index < view.events.length ? index : "–"),
      el("span.words", clipped(text)),
      pair?.is_cause && el("b", percent(pair.probability)),
    );
  };
  const size = { width: GUTTER, height: indices.length * ROW_HEIGHT };
  const label = `${count(edges.length, "arrow")} from cause to effect. The verdicts below list them.`;
  return el(
    "div.graph",
    { style: { "--row": `${ROW_HEIGHT}px` } },
    svg("svg", { ...size, role: "img", "aria-label": label }, edges.map((pair) => arc(pair, rows))),
    el("ol", indices.map(node)),
  );
}

function statedEdge(claim) {
  return el(
    "li.claim",
    el("span.phrase", claim.cause),
    el("span.link", claim.signal && el("span", claim.signal), el("span.arrow", { role: "img", "aria-label": "causes" })),
    el("span.phrase", claim.effect),
  );
}

function graphSection(view) {
  const edges = view.pairs.filter((pair) => pair.is_cause);
  const noEdges = view.pairs.length ? "No event reaches the threshold for a cause." : "There are no verdicts.";
  const noClaims = view.doc.read_for_claims ? "No stated claim was found." : "The text has not been searched for claims.";
  return section(
    "Causal graph",
    el("h3", tag("inferred", "Inferred by the models")),
    edges.length ? inferredGraph(view, edges) : note(noEdges),
    el("h3", tag("stated", "Stated by the author")),
    view.claims.length ? el("ul.claims", view.claims.map(statedEdge)) : note(noClaims),
  );
}

