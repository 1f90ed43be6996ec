const total = (field) => documents.reduce((sum, doc) => sum + doc[field], 0);
const awaitsVerdicts = (doc) => !doc.candidates && !failed.has(doc.position);

function figures() {
  const judged = total("candidates") > 0;
  return el(
    "div.figures",
    facts([
      ["Documents", number(documents.length)],
      judged && ["Inferred causes", number(total("inferred_causes"))],
      total("read_for_claims") > 0 && ["Stated claims", number(total("stated_claims"))],
      judged && ["Candidates with twins", `${number(total("with_twins"))} of ${number(total("candidates"))}`],
      ["Failures", failures.length ? el("a", { href: "#failures" }, number(failures.length)) : "0"],
    ]),
  );
}

function caveats() {
  const judged = total("candidates") > 0;
  const waiting = documents.filter(awaitsVerdicts).length;
  return [
    !documents.length && "No document could be read. The failures say why.",
    waiting > 0 && !judged && "No causes have been inferred for these documents. The command “eci run” infers them.",
    waiting > 0 && judged && `Without verdicts: ${count(waiting, "document")}. Either the run has not reached them, or ` +
      "no event precedes their outcome.",
    judged && !total("with_twins") && "The corpus gave no twins, so every verdict rests on the reader and on position " +
      "alone. A larger corpus of similar documents (--corpus) may give some.",
  ].map((text) => text && el("p.notice", text));
}

function outcomeCell(doc) {
  if (doc.outcome === null) return el("span.muted", clipped(doc.text, 160));
  return [clipped(doc.outcome), doc.outcomes > 1 && el("div.muted", `One of ${count(doc.outcomes, "outcome")}`)];
}

function causeCell(doc) {
  const absent = failed.has(doc.position) ? tag("flag", "Failed") : el("span.muted", "No verdicts");
  if (doc.likeliest_cause === null) return absent;
  const text = clipped(doc.likeliest_cause);
  return doc.inferred_causes ? text : el("span.muted", `Below the threshold: ${text}`);
}

function documentListing() {
  const judged = total("candidates") > 0;
  const columns = [
    { title: "Document", key: (doc) => doc.story_id, cell: (doc) => documentLink(doc) },
    { title: total("outcomes") ? "Outcome explained" : "Text", key: (doc) => doc.outcome ?? doc.text, cell: outcomeCell },
    judged && { title: "Likeliest cause", key: (doc) => doc.likeliest_cause, cell: causeCell },
    judged && {
      title: "Probability",
      largestFirst: true,
      key: (doc) => doc.probability,
      cell: (doc) => doc.probability !== null && meter(doc.probability),
    },
    judged && {
      title: "With twins",
      largestFirst: true,
      key: (doc) => doc.with_twins,
      cell: (doc) => doc.candidates > 0 && el("span.tight", `${doc.with_twins} of ${doc.candidates}`),
    },
    !judged && {
      title: "Stated cause",
      key: (doc) => doc.stated_cause,
      cell: (doc) => doc.stated_cause && el("span.claim-cause", clipped(doc.stated_cause)),
    },
    {
      title: "Stated claims",
      largestFirst: true,
      key: (doc) => doc.stated_claims,
      cell: (doc) => (doc.stated_claims ? tag("stated", doc.stated_claims) : el("span.muted", "–")),
    },
  ];
  return listing({
    name: "documents",
    noun: "document",
    items: documents,
    columns: columns.filter(Boolean),
    searched: (doc) => `${doc.story_id} ${doc.outcome ?? ""} ${doc.text}`,
    filters: {
      "With an inferred cause": (doc) => doc.inferred_causes,
      "No cause found": (doc) => doc.candidates && !doc.inferred_causes,
      "With a stated claim": (doc) => doc.stated_claims,
      "Twins and reader disagree": (doc) => doc.disagreements,
      "No twins": (doc) => doc.candidates && !doc.with_twins,
      Failed: (doc) => failed.has(doc.position),
    },
  });
}

function meter(probability) {
  return el("span.meter", el("b", percent(probability)), el("span.track", bar("inferred", probability)));
}

function overviewPage() {
  return [
    el("h1", "Overview"),
    figures(),
    caveats(),
    groups.length > 0 && leadingGroups(),
    documents.length > 0 && section("Documents", documentListing()),
  ];
}

function failuresPage() {
  const name = (failure) => (failure.position === null ? failure.story_id : documentLink(documents[failure.position]));
  const columns = [
    { title: "Document", key: (failure) => failure.story_id, cell: name },
    { title: "Stage", key: (failure) => failure.stage, cell: (failure) => el("span.tight", failure.stage) },
    { title: "What went wrong", key: (failure) => failure.message, cell: (failure) => failure.message },
  ];
  const searched = (failure) => `${failure.story_id} ${failure.stage} ${failure.message}`;
  if (!failures.length) return [el("h1", "Failures"), note("Nothing failed.")];
  return [
    el("h1", "Failures"),
    note("These were not read or not finished, so the counts in this report lack some or all of their causes."),
    el("div.card", listing({ name: "failures", noun: "failure", items: failures, columns, searched })),
  ];
}

