// What viewer.py packed, and searching in it. A panel has two bytes per cell: a letter, and marks.

"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const { LEVELS, UNKNOWN, MISALIGNED, CONSERVED, COMPARED } = data.marks;
const GAP = "-".charCodeAt(0);
const MOST_MATCHES = 100000;
const decoder = new TextDecoder();

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpackPanel(panel) {
  [panel.letters, panel.marks] = await Promise.all([panel.letters, panel.marks].map(unpack));
}

function rowText(panel, row, first = 0, end = panel.width) {
  return decoder.decode(panel.letters.subarray(row * panel.width + first, row * panel.width + end));
}

// Where the motif lies in one row's letters, whatever gaps or case it has there.
function* motifSpans(letters, motif) {
  const upper = (column) => (letters[column] >= 97 ? letters[column] - 32 : letters[column]);
  for (let first = 0; first < letters.length; first++) {
    if (upper(first) !== motif[0]) continue;
    let end = first + 1;
    let matched = 1;
    for (; matched < motif.length && end < letters.length; end++) {
      if (letters[end] === GAP) continue;
      if (upper(end) !== motif[matched]) break;
      matched++;
    }
    if (matched === motif.length) {
      yield { first, end };
      first = end - 1;
    }
  }
}

// Matches of names come first, and have no columns.
function findMatches(panel, query) {
  const matches = [];
  const wanted = query.trim().toUpperCase();
  if (!wanted) return matches;
  panel.names.forEach((name, row) => name.toUpperCase().includes(wanted) && matches.push({ row }));
  const residues = wanted.replace(/[\s.-]/g, "");
  if (!/^[A-Z*?]+$/.test(residues)) return matches;
  const motif = new TextEncoder().encode(residues);
  for (let row = 0; row < panel.names.length && matches.length < MOST_MATCHES; row++) {
    const letters = panel.letters.subarray(row * panel.width, (row + 1) * panel.width);
    for (const span of motifSpans(letters, motif)) matches.push({ row, ...span });
  }
  return matches.slice(0, MOST_MATCHES);
}

function describeCell(panel, row, column) {
  const parts = [];
  const percent = (share) => `${Math.round(100 * share)}%`;
  if (row !== null) parts.push(panel.names[row]);
  if (row !== null && column !== null && rowText(panel, row, column, column + 1) !== "-") {
    const residues = rowText(panel, row, 0, column + 1).replaceAll("-", "");
    const marks = panel.marks[row * panel.width + column];
    parts.push(residues.at(-1) + residues.length);
    if ((marks & UNKNOWN) !== UNKNOWN) parts.push(`confidence ${percent((marks & UNKNOWN) / LEVELS)}`);
    if (marks & MISALIGNED) parts.push("misaligned");
    if (marks & CONSERVED) parts.push("in a conserved region");
  }
  if (column !== null) {
    parts.push(`column ${column + 1}`, `conservation ${percent(panel.tracks.Conservation[column])}`);
  }
  return parts.join(" · ");
}
