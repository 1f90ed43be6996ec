const { documents, groups, failures, documentsPerPack } = JSON.parse(
  document.getElementById("overview-data").textContent,
);
const failed = new Set(failures.map((failure) => failure.position));
const parsed = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

for (const group of groups) {
  group.quotes = group.quotes.map(([position, kind, event, start, end]) => ({ position, kind, event, start, end }));
}

// Offsets count code points, and JavaScript's strings count UTF-16 units.
function excerpt(doc, start, end) {
  doc.points ??= /[\ud800-\udbff]/.test(doc.text) ? Array.from(doc.text) : doc.text;
  const part = doc.points.slice(start, end);
  return Array.isArray(part) ? part.join("") : part;
}

const quoteText = (quote) => excerpt(documents[quote.position], quote.start, quote.end);
const documentAddress = (doc, ...more) => ["#document", doc.position, ...more].join("/");
const documentLink = (doc, ...more) => el("a.id", { href: documentAddress(doc, ...more) }, clipped(doc.story_id, 80));

// The rows of each table of evidence, for one document.
async function evidenceOf(doc) {
  await parsed;
  const packed = document.getElementById(`pack-${Math.floor(doc.position / documentsPerPack)}`).textContent;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const pack = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return Object.fromEntries(Object.entries(pack).map(([part, rows]) => [part, rows[doc.position] ?? []]));
}

