// Only the cells in sight are drawn, so a frame costs the same however large the alignment is.

const canvas = element("cells");
const context = canvas.getContext("2d");
const cellCanvas = document.createElement("canvas");
const { INK, QUIET, FAINT } = data.inks;
const FOUND = "#e0005a";
const RULER_HEIGHT = 20;
const LOGO_HEIGHT = data.logoLetters.length ? 64 : 0;
const TRACK_HEIGHT = 26;
const LINE_HEIGHT = 18;
const SMALLEST_LEGIBLE = 8;

// A colour as one pixel of an ImageData.
function pixel(colour) {
  const channel = (k) => parseInt(colour.slice(k, k + 2), 16);
  return new Uint32Array(Uint8Array.of(channel(1), channel(3), channel(5), 255).buffer)[0];
}

const BLANK = pixel("#ffffff");
for (const scheme of Object.values(data.schemes)) scheme.pixels = Uint32Array.from(scheme.palette, pixel);

// A cell's index in a palette, by what Scheme in colours.py calls `by`.
const CELL_VALUES = {
  letter: (panel, at) => panel.letters[at],
  marks: (panel, at) => panel.marks[at],
  conservation: (panel, at, column) =>
    (panel.letters[at] & ~32) === panel.consensus.charCodeAt(column)
      ? Math.round(100 * panel.tracks.Conservation[column])
      : 0,
};

// Fills a canvas with a pixel for each of these cells.
function paintCells(target, rows, columns) {
  const { panel, scheme } = view;
  const valueOf = CELL_VALUES[scheme.by];
  const image = new ImageData(columns.length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  let k = 0;
  for (const row of rows) {
    for (let place = 0; place < columns.length; place++) {
      const at = row * panel.width + columns[place];
      pixels[k++] = panel.letters[at] === GAP ? BLANK : scheme.pixels[valueOf(panel, at, columns[place])];
    }
  }
  [target.width, target.height] = [image.width, image.height];
  target.getContext("2d").putImageData(image, 0, 0);
}

const monospace = (size) => `${size}px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace`;

// The lines of text above the rows, from the top: each one's name, and a character for each column.
const textLines = ({ structure, consensus }) =>
  [["Structure", structure], ["Consensus", consensus]].filter(([, text]) => text);

// Sizes in CSS pixels. A cell is as wide as a letter, so that a row is drawn as one string.
function measure() {
  const { panel, fontSize } = view;
  context.font = monospace(fontSize);
  const isLegible = fontSize >= SMALLEST_LEGIBLE;
  const cellWidth = isLegible ? context.measureText("M".repeat(100)).width / 100 : 0.6 * fontSize;
  const longest = panel.labels.reduce((most, label) => Math.max(most, label.length), 13);
  const textHeight = LINE_HEIGHT * textLines(panel).length;
  return {
    isLegible,
    cellWidth,
    cellHeight: Math.round(fontSize * 1.25),
    left: Math.round(longest * 7.3 + 16),
    top: RULER_HEIGHT + LOGO_HEIGHT + TRACK_HEIGHT * Object.keys(panel.tracks).length + textHeight,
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

function drawCells({ firstRow, endRow, first, columns, x, y, cellWidth, cellHeight, isLegible }) {
  const rows = Array.from({ length: endRow - firstRow }, (_, k) => firstRow + k);
  paintCells(cellCanvas, rows, columns);
  context.imageSmoothingEnabled = false;
  context.drawImage(cellCanvas, x(first), y(firstRow), columns.length * cellWidth, rows.length * cellHeight);
  if (!isLegible) return;
  context.font = monospace(view.fontSize);
  for (const row of rows) {
    const letters = rowLetters(view.panel, row);
    const text = String.fromCharCode(...columns.map((column) => letters[column]));
    for (const [colour, hidden] of [[INK, /-/g], [FAINT, /[^-]/g]]) {
      context.fillStyle = colour;
      context.fillText(text.replace(hidden, " "), x(first), y(row + 0.55));
    }
  }
}

function drawOutlines({ firstRow, endRow, x, y, cellHeight }) {
  const outline = (first, end, row, rows) => {
    const left = x(placeOf(first));
    context.strokeRect(left, y(row), x(placeOf(end)) - left, rows * cellHeight);
  };
  context.strokeStyle = INK;
  context.lineWidth = 1.5;
  for (const [first, end] of view.panel.regions) outline(first, end, firstRow, endRow - firstRow);
  context.strokeStyle = FOUND;
  for (let row = firstRow; row < endRow; row++) {
    for (const match of view.matchesByRow.get(row) ?? []) {
      context.lineWidth = match === view.match ? 3.5 : 1.5;
      if (match.end) outline(match.first, match.end, row, 1);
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
    if (isLegible) context.fillText(view.panel.labels[row], 10, y(row + 0.55));
  }
}

// Columns keep their numbers when others are hidden, and a wedge stands where those were.
function drawRuler({ first, columns, x, left, width, cellWidth, isLegible }) {
  const step = [10, 20, 50, 100, 200].find((count) => count * cellWidth >= 60);
  const { firstColumn } = view.panel;
  context.font = "11px system-ui, sans-serif";
  context.textAlign = "center";
  columns.forEach((column, k) => {
    const place = first + k;
    if ((firstColumn + place) % step === 0) {
      context.fillStyle = QUIET;
      // A number that is cut off would read as another.
      const [centre, half] = [x(place + 0.5), context.measureText(firstColumn + column).width / 2];
      if (centre - half >= left && centre + half <= width) context.fillText(firstColumn + column, centre, 8);
      context.fillRect(centre - 0.5, RULER_HEIGHT - 5, 1, 4);
    }
    if (isLegible && column !== (view.columns[place - 1] ?? -1) + 1) {
      context.fillStyle = "#e8841f";
      context.fill(new Path2D(`M${x(place)} ${RULER_HEIGHT} l-3 -5 h6 z`));
    }
  });
  context.textAlign = "left";
}

function drawLogo({ first, columns, x, cellWidth, isLegible }) {
  context.font = `bold ${monospace(100)}`;
  context.textBaseline = "alphabetic";
  const glyphs = data.logoLetters.map(([letter, colour]) => ({ letter, colour, box: context.measureText(letter) }));
  columns.forEach((column, k) => {
    const heightOf = (index) => (view.panel.logo[column * glyphs.length + index] / 255) * (LOGO_HEIGHT - 4);
    const stack = glyphs.map((glyph, index) => [heightOf(index), glyph]).sort((a, b) => a[0] - b[0]);
    let y = RULER_HEIGHT + LOGO_HEIGHT - 2;
    for (const [height, { letter, colour, box }] of stack) {
      y -= height;
      if (height < 0.5) continue;
      context.fillStyle = colour;
      if (!isLegible) {
        context.fillRect(x(first + k), y, cellWidth, height);
        continue;
      }
      const across = (cellWidth - 0.5) / (box.actualBoundingBoxLeft + box.actualBoundingBoxRight);
      const down = height / (box.actualBoundingBoxAscent + box.actualBoundingBoxDescent);
      context.save();
      context.transform(across, 0, 0, down, x(first + k), y);
      context.fillText(letter, box.actualBoundingBoxLeft, box.actualBoundingBoxAscent);
      context.restore();
    }
  });
  context.textBaseline = "middle";
}

function drawTracks({ first, columns, x, top, cellWidth, isLegible }) {
  Object.entries(view.panel.tracks).forEach(([name, shares], index) => {
    context.fillStyle = data.trackColours[name];
    const floor = RULER_HEIGHT + LOGO_HEIGHT + TRACK_HEIGHT * (index + 1) - 2;
    columns.forEach((column, k) => {
      context.fillRect(x(first + k), floor, cellWidth - (isLegible ? 1 : 0), (4 - TRACK_HEIGHT) * shares[column]);
    });
  });
  if (!isLegible) return;
  context.font = `bold ${monospace(view.fontSize)}`;
  context.fillStyle = INK;
  textLines(view.panel).reverse().forEach(([, text], index) => {
    const shown = Array.from(columns, (column) => text[column]).join("");
    context.fillText(shown, x(first), top - LINE_HEIGHT * (index + 0.5));
  });
}

function drawTrackNames({ top }) {
  context.font = "12px system-ui, sans-serif";
  context.fillStyle = QUIET;
  if (LOGO_HEIGHT) context.fillText("Logo", 10, RULER_HEIGHT + LOGO_HEIGHT / 2);
  Object.keys(view.panel.tracks).forEach((name, index) => {
    context.fillText(name, 10, RULER_HEIGHT + LOGO_HEIGHT + TRACK_HEIGHT * (index + 0.55));
  });
  textLines(view.panel).reverse().forEach(([name], index) => {
    context.fillText(name, 10, top - LINE_HEIGHT * (index + 0.5));
  });
}

// The places and rows in sight, and where each is on the canvas.
function frameOf(sizes, { scrollLeft, scrollTop, clientWidth: width, clientHeight: height }) {
  const { left, top, cellWidth, cellHeight } = sizes;
  const first = Math.max(0, Math.floor(scrollLeft / cellWidth));
  const end = Math.max(first, Math.ceil((scrollLeft + width - left) / cellWidth));
  return {
    ...sizes,
    width,
    height,
    first,
    columns: view.columns.subarray(first, end),
    firstRow: Math.max(0, Math.floor(scrollTop / cellHeight)),
    endRow: Math.min(view.panel.names.length, Math.ceil((scrollTop + height - top) / cellHeight)),
    x: (place) => left + place * cellWidth - scrollLeft,
    y: (row) => top + row * cellHeight - scrollTop,
  };
}

function draw(frame) {
  const { left, top, width, height } = frame;
  context.setTransform(canvas.width / width, 0, 0, canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.textBaseline = "middle";
  drawTrackNames(frame);
  clipped(left, 0, width, top, () => {
    drawRuler(frame);
    if (LOGO_HEIGHT) drawLogo(frame);
    drawTracks(frame);
  });
  clipped(0, top, left - 4, height, () => drawNames(frame));
  if (!frame.columns.length || frame.endRow <= frame.firstRow) return;
  clipped(left, top, width, height, () => {
    drawCells(frame);
    drawOutlines(frame);
  });
}
