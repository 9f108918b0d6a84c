// Only the cells in sight are drawn, so a frame costs the same however large the alignment is.

const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const cellCanvas = document.createElement("canvas");
const INK = "#1c2430";
const WHITE = "#ffffff";
const RULER_HEIGHT = 20;
const TRACK_HEIGHT = 26;
const CONSENSUS_HEIGHT = 18;
const SMALLEST_LEGIBLE = 8;
const TRACK_COLOURS = { Conservation: "#6c7fd8", Confidence: "#3fa572" };

const view = { panel: null, colouring: null, fontSize: 14, matchesByRow: new Map(), match: null };

// A colour as one pixel of an ImageData, mixed with white.
function pixel(colour, strength = 1) {
  const channel = (k) => 255 - strength * (255 - parseInt(colour.slice(k, k + 2), 16));
  return new Uint32Array(Uint8ClampedArray.of(channel(1), channel(3), channel(5), 255).buffer)[0];
}

const BLANK = pixel(WHITE);
const ramp = (count, colourAt) => Uint32Array.from({ length: count }, (_, k) => colourAt(k));
const byLetter = ramp(128, (code) => pixel(data.colours[String.fromCharCode(code).toUpperCase()] ?? WHITE));
const byConservation = ramp(101, (k) => pixel("#8c9cf0", k / 100));
const [DOUBTFUL, CERTAIN] = ["#f2825b", "#7fcfa4"];
const byConfidence = ramp(UNKNOWN + 1, (level) => {
  const lean = (2 * level) / LEVELS - 1;
  return level > LEVELS ? BLANK : pixel(lean < 0 ? DOUBTFUL : CERTAIN, 0.15 + 0.85 * Math.abs(lean));
});
const [AGREES, DIFFERS] = ["#9cc3f5", "#ffd92e"];
const byAgreement = ramp(256, (marks) =>
  marks & COMPARED ? pixel(marks & MISALIGNED ? DIFFERS : AGREES, marks & CONSERVED ? 1 : 0.45) : BLANK,
);

const COLOURINGS = {
  Residue: { paint: (letter) => byLetter[letter], legend: {} },
  Conservation: {
    paint: (letter, marks, column) =>
      (letter & ~32) === view.panel.consensus.charCodeAt(column)
        ? byConservation[Math.round(100 * view.panel.tracks.Conservation[column])]
        : BLANK,
    legend: { "as the consensus": "#8c9cf0" },
  },
  Confidence: {
    paint: (letter, marks) => byConfidence[marks & UNKNOWN],
    legend: { doubtful: DOUBTFUL, certain: CERTAIN },
  },
  Agreement: {
    paint: (letter, marks) => byAgreement[marks],
    legend: { "as the reference": AGREES, misaligned: DIFFERS },
  },
};

const monospace = (size) => `${size}px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace`;

// Sizes in CSS pixels. A cell is as wide as a letter, so that a row is drawn as one string.
function measure() {
  const { panel, fontSize } = view;
  context.font = monospace(fontSize);
  const isLegible = fontSize >= SMALLEST_LEGIBLE;
  const cellWidth = isLegible ? context.measureText("M".repeat(100)).width / 100 : 0.6 * fontSize;
  const longest = panel.labels.reduce((most, label) => Math.max(most, label.length), 0);
  return {
    isLegible,
    cellWidth,
    cellHeight: Math.round(fontSize * 1.25),
    left: Math.round(Math.min(30, Math.max(13, longest)) * 7.3 + 16),
    top: RULER_HEIGHT + TRACK_HEIGHT * Object.keys(panel.tracks).length + CONSENSUS_HEIGHT,
  };
}

function clipped(x, y, width, height, drawInside) {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  drawInside();
  context.restore();
}

function drawCells({ firstRow, endRow, first, end, x, y, cellWidth, cellHeight, isLegible }) {
  const { panel } = view;
  const { paint } = COLOURINGS[view.colouring];
  const image = new ImageData(end - first, endRow - firstRow);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = firstRow, k = 0; row < endRow; row++) {
    for (let column = first, at = row * panel.width + first; column < end; column++, at++) {
      const letter = panel.letters[at];
      pixels[k++] = letter === GAP ? BLANK : paint(letter, panel.marks[at], column);
    }
  }
  [cellCanvas.width, cellCanvas.height] = [image.width, image.height];
  cellCanvas.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(cellCanvas, x(first), y(firstRow), image.width * cellWidth, image.height * cellHeight);
  if (!isLegible) return;
  context.font = monospace(view.fontSize);
  for (let row = firstRow; row < endRow; row++) {
    const text = rowText(panel, row, first, end);
    for (const [colour, hidden] of [[INK, /-/g], ["#b4bbc5", /[^-]/g]]) {
      context.fillStyle = colour;
      context.fillText(text.replace(hidden, " "), x(first), y(row + 0.55));
    }
  }
}

function drawOutlines({ firstRow, endRow, x, y, cellWidth, cellHeight }) {
  context.strokeStyle = INK;
  context.lineWidth = 1.5;
  for (const [first, end] of view.panel.regions) {
    const height = (endRow - firstRow) * cellHeight;
    context.strokeRect(x(first), y(firstRow), (end - first) * cellWidth, height);
  }
  context.strokeStyle = "#e0005a";
  for (let row = firstRow; row < endRow; row++) {
    for (const match of view.matchesByRow.get(row) ?? []) {
      if (!match.end) continue;
      context.lineWidth = match === view.match ? 3.5 : 1.5;
      context.strokeRect(x(match.first), y(row), (match.end - match.first) * cellWidth, cellHeight);
    }
  }
}

function drawNames({ firstRow, endRow, y, left, cellHeight, isLegible }) {
  context.font = monospace(Math.min(12, view.fontSize));
  for (let row = firstRow; row < endRow; row++) {
    if (view.matchesByRow.has(row)) {
      context.fillStyle = row === view.match?.row ? "#ff9ec4" : "#ffe0ec";
      context.fillRect(0, y(row), left, cellHeight);
    }
    context.fillStyle = INK;
    if (isLegible) context.fillText(view.panel.labels[row].slice(0, 60), 10, y(row + 0.55));
  }
}

function drawTracks({ first, end, x, top, cellWidth, isLegible }) {
  const step = [10, 20, 50, 100, 200].find((columns) => columns * cellWidth >= 60);
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = "#5b6675";
  context.textAlign = "center";
  for (let number = step * Math.ceil((first + 1) / step); number <= end; number += step) {
    context.fillText(number, x(number - 0.5), 9);
    context.fillRect(x(number - 0.5) - 0.5, RULER_HEIGHT - 4, 1, 4);
  }
  context.textAlign = "left";
  Object.entries(view.panel.tracks).forEach(([name, shares], index) => {
    context.fillStyle = TRACK_COLOURS[name];
    const floor = RULER_HEIGHT + TRACK_HEIGHT * (index + 1) - 2;
    for (let column = first; column < end; column++) {
      context.fillRect(x(column), floor, cellWidth - (isLegible ? 1 : 0), (4 - TRACK_HEIGHT) * shares[column]);
    }
  });
  context.font = `bold ${monospace(view.fontSize)}`;
  context.fillStyle = INK;
  if (isLegible) context.fillText(view.panel.consensus.slice(first, end), x(first), top - CONSENSUS_HEIGHT / 2);
}

function drawTrackNames({ top }) {
  context.font = "12px system-ui, sans-serif";
  context.fillStyle = "#5b6675";
  Object.keys(view.panel.tracks).forEach((name, index) => {
    context.fillText(name, 10, RULER_HEIGHT + TRACK_HEIGHT * (index + 0.55));
  });
  context.fillText("Consensus", 10, top - CONSENSUS_HEIGHT / 2);
}

function draw(sizes, { scrollLeft, scrollTop, clientWidth: width, clientHeight: height }) {
  const { left, top, cellWidth, cellHeight } = sizes;
  const frame = {
    ...sizes,
    first: Math.max(0, Math.floor(scrollLeft / cellWidth)),
    end: Math.min(view.panel.width, Math.ceil((scrollLeft + width - left) / cellWidth)),
    firstRow: Math.max(0, Math.floor(scrollTop / cellHeight)),
    endRow: Math.min(view.panel.names.length, Math.ceil((scrollTop + height - top) / cellHeight)),
    x: (column) => left + column * cellWidth - scrollLeft,
    y: (row) => top + row * cellHeight - scrollTop,
  };
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.textBaseline = "middle";
  drawTrackNames(frame);
  clipped(left, 0, width, top, () => drawTracks(frame));
  clipped(0, top, left - 4, height, () => drawNames(frame));
  if (frame.end <= frame.first || frame.endRow <= frame.firstRow) return;
  clipped(left, top, width, height, () => {
    drawCells(frame);
    drawOutlines(frame);
  });
}
