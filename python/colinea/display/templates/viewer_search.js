// Searching names, and searching residues by pattern.

const MOST_MATCHES = 100000;
// A residue or a choice of them, and how often it comes: [ST]{2,4}, or PROSITE's [ST](2,4).
const PATTERN_TERM = /([A-Z.*?]|\[\^?[A-Z*?]+\])(?:\{(\d+(?:,\d*)?)\}|\((\d+(?:,\d+)?)\))?/g;

// The query as a regular expression over a row's residues, or null if it is no pattern.
function compilePattern(query) {
  const [, start, terms, end] = query.replace(/[\s-]/g, "").match(/^(\^?)(.*?)(\$?)$/);
  if (terms.replace(PATTERN_TERM, "")) return null;
  const source = terms.replace(PATTERN_TERM, (_, residue, inBraces, inBrackets) => {
    const repeats = inBraces ?? inBrackets;
    // * and ? are residues: a stop, and an unknown.
    return ({ X: ".", "*": "\\*", "?": "\\?" }[residue] ?? residue) + (repeats ? `{${repeats}}` : "");
  });
  try {
    return source ? new RegExp(start + source + end, "gi") : null;
  } catch {
    return null; // such as {4,2}
  }
}

// The columns of each match in the panel, whatever gaps lie within it.
function* patternMatches(panel, pattern) {
  const [residues, columns] = [new Uint8Array(panel.width), new Int32Array(panel.width)];
  for (let row = 0; row < panel.names.length; row++) {
    const letters = rowLetters(panel, row);
    let count = 0;
    for (let column = 0; column < letters.length; column++) {
      if (letters[column] === GAP) continue;
      residues[count] = letters[column];
      columns[count++] = column;
    }
    for (const { 0: found, index } of decoder.decode(residues.subarray(0, count)).matchAll(pattern)) {
      if (found) yield { row, first: columns[index], end: columns[index + found.length - 1] + 1 };
    }
  }
}

// Matches of names come first, and have no columns.
function findMatches(panel, query) {
  const matches = [];
  const wanted = query.trim().toUpperCase();
  if (!wanted) return matches;
  panel.names.forEach((name, row) => name.toUpperCase().includes(wanted) && matches.push({ row }));
  const pattern = compilePattern(wanted);
  for (const match of pattern ? patternMatches(panel, pattern) : []) {
    if (matches.push(match) >= MOST_MATCHES) break;
  }
  return matches.slice(0, MOST_MATCHES);
}
