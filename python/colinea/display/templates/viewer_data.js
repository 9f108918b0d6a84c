// What viewer_page.py packed, and what of it is shown. A panel has two bytes per cell: a letter, and
// marks. A column is one of the panel's; a place is an index among the columns that are not hidden.

"use strict";

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const { LEVELS, UNKNOWN, MISALIGNED, CONSERVED } = data.marks;
const GAP = "-".charCodeAt(0);
const decoder = new TextDecoder();

const view = {
  panel: null,
  columns: null, // the column at each place
  scheme: null,
  fontSize: 14,
  matchesByRow: new Map(),
  match: null,
};

async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpackPanel(panel) {
  await Promise.all(Object.entries(panel.packed).map(async ([name, text]) => (panel[name] = await unpack(text))));
  delete panel.packed;
}

const rowLetters = (panel, row) => panel.letters.subarray(row * panel.width, (row + 1) * panel.width);

function columnsWithin(panel, mostGapPercent) {
  const all = new Int32Array(panel.width).map((_, column) => column);
  return all.filter((column) => panel.gapPercents[column] <= mostGapPercent);
}

// The place of a column or, if it is hidden, of the next that is shown.
function placeOf(column) {
  let [low, high] = [0, view.columns.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (view.columns[middle] < column) low = middle + 1;
    else high = middle;
  }
  return low;
}

function describeCell(panel, row, column) {
  const parts = [];
  const percent = (share) => `${Math.round(100 * share)}%`;
  if (row !== null) parts.push(panel.names[row]);
  if (row !== null && column !== null && rowLetters(panel, row)[column] !== GAP) {
    const residues = decoder.decode(rowLetters(panel, row).subarray(0, column + 1)).replaceAll("-", "");
    const marks = panel.marks[row * panel.width + column];
    parts.push(residues.at(-1) + (panel.firstResidues[row] + residues.length - 1));
    if ((marks & UNKNOWN) !== UNKNOWN) parts.push(`confidence ${percent((marks & UNKNOWN) / LEVELS)}`);
    if (marks & MISALIGNED) parts.push("misaligned");
    if (marks & CONSERVED) parts.push("in a conserved region");
  }
  if (column !== null) {
    parts.push(`column ${panel.firstColumn + column}`, `conservation ${percent(panel.tracks.Conservation[column])}`);
    const partner = panel.partners[panel.firstColumn + column];
    if (partner) parts.push(`pairs with column ${partner}`);
  }
  return parts.join(" · ");
}
