// Why one candidate got its verdict.

const PARTS = {
  from_reader: "Reader",
  from_twins: "Twins",
  from_position: "Position",
  from_base_rate: "Base rate",
};
const DRIVERS = { from_reader: "the reader", from_twins: "the twins", from_position: "the event's position" };
const DROPPED = {
  near_copy: "this document or a near copy",
  too_short: "too short",
  unlike_pretreatment: "began differently",
  like_treatment: "had a similar event",
  treatment_in_pretreatment: "had the event earlier",
  treatment_in_intervention: "had the same event",
  treatment_in_outcome: "had the event later",
  repeated_donor: "repeated another twin",
  not_needed: "not needed",
  too_few_donors: "suitable but too few",
};
const TWINS_SAY = {
  for: "The twins speak for a cause: without the event, the outcome did not follow.",
  against: "The twins speak against a cause: the outcome followed without the event too.",
  mixed: "The twins take no side: the judge's reading of their outcome and the graded effect point different ways.",
};

function drivers(pair) {
  const scale = Math.max(1, ...Object.keys(PARTS).map((part) => Math.abs(pair[part])));
  const [largest] = sortedBy(Object.keys(DRIVERS), (part) => Math.abs(pair[part]), true);
  const row = ([part, title]) => {
    const side = pair[part] < 0 ? "against" : "for";
    const length = bar(side, Math.abs(pair[part]) / scale / 2);
    return el("div.part", el("span", title), el("span.axis", length), el("b", signed(pair[part])));
  };
  const sum = Object.keys(PARTS).reduce((logOdds, part) => logOdds + pair[part], 0);
  return el(
    "div.drivers",
    el("h3", "What drove the verdict"),
    Object.entries(PARTS).map(row),
    note(
      `The parts add up to log-odds of ${signed(sum)}, or ${percent(pair.probability)}. Beside the base rate, `,
      `${DRIVERS[largest]} weighed most, ${pair[largest] < 0 ? "against" : "for"} a cause.`,
    ),
  );
}

function comparison(view, pair) {
  const synthetic = view.synthetic.find((one) => one.cause_idx === pair.cause_idx);
  if (pair.twins_say === "none" || !synthetic) {
    return el(
      "div",
      el("h3", "No twins"),
      el("p", "The corpus has too few documents that begin alike and lack this event, so twins had no part in this verdict."),
    );
  }
  return el(
    "div",
    el("h3", "With the event and without it"),
    el("div.versus", facts([["Observed outcome", view.outcome.text], ["Synthetic outcome", synthetic.text]])),
    note(TWINS_SAY[pair.twins_say], ` The reader alone speaks ${pair.reader_log_odds > 0 ? "for" : "against"} a cause.`),
  );
}

function diagnostics(view, pair) {
  const synthetic = view.synthetic.find((one) => one.cause_idx === pair.cause_idx);
  const known = (value, title, text) => (value ?? null) !== null && [title, text(value)];
  return facts([
    known(pair.effect, "Effect", signed),
    known(pair.effect_low, "With one twin left out", (low) => `${signed(low)} to ${signed(pair.effect_high)}`),
    known(pair.decision, "Judge's decision", (decision) => decision.replace("_", " ")),
    known(pair.placebo_p, "Placebo p", (p) => `${decimal(p)} (${count(pair.placebos, "placebo")})`),
    known(pair.pretreatment_fit, "Fit before the event", (fit) => `${decimal(fit)} (equal weights ${decimal(pair.uniform_fit)})`),
    known(synthetic?.cosine, "Fit of the wording", (fit) => `${decimal(fit)} (best twin ${decimal(synthetic.best_donor_cosine)})`),
  ]);
}

function evidence(view, pair) {
  const own = (rows) => rows.filter((row) => row.cause_idx === pair.cause_idx);
  const twins = own(view.twins).map((twin) => [
    el("b", decimal(twin.weight)),
    twin.pretreatment,
    twin.intervention,
    twin.outcome,
    decimal(twin.pretreatment_cosine),
  ]);
  const dropped = own(view.dropped).map((row) => `${DROPPED[row.status] ?? row.status} (${row.count})`);
  return el(
    "div.evidence",
    el("div.columns", drivers(pair), comparison(view, pair)),
    twins.length > 0 && [
      el("h3", "Twins"),
      table(["Weight", "Before", "In place of the event", "What followed", "Likeness"], twins),
      el("h3", "Diagnostics"),
      diagnostics(view, pair),
    ],
    dropped.length > 0 && note(`Retrieved documents that were set aside: ${dropped.join(", ")}.`),
  );
}

function verdict(view, pair) {
  const summary = [
    el("span.number", pair.cause_idx),
    el("span.words", view.eventText(pair.cause_idx)),
    el(
      "span.tags",
      pair.disagree && tag("flag", "Twins and reader disagree"),
      pair.twins_say === "none" && tag("plain", "No twins"),
      pair.is_cause && tag("inferred", "Cause"),
      meter(pair.probability),
    ),
  ];
  return disclosure("details.verdict", summary, () => evidence(view, pair));
}

