// The whole alignment in a strip, with the matches and a box around what is in sight.

const overview = element("overview");
const miniature = document.createElement("canvas");
// More cells than these are sampled, so the strip too costs the same at any size.
const [MINIATURE_ROWS, MINIATURE_COLUMNS] = [200, 4000];

function evenlySpaced(count, most) {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, k) => Math.floor(((k + 0.5) * count) / length));
}

// Paints what scrolling does not change.
function paintMiniature(matches) {
  const [rows, places] = [view.panel.names.length, view.columns.length];
  const width = (miniature.width = overview.width = overview.clientWidth * devicePixelRatio);
  const height = (miniature.height = overview.height = overview.clientHeight * devicePixelRatio);
  if (!places) return;
  const columns = evenlySpaced(places, MINIATURE_COLUMNS).map((place) => view.columns[place]);
  paintCells(cellCanvas, evenlySpaced(rows, MINIATURE_ROWS), columns);
  const pen = miniature.getContext("2d");
  pen.imageSmoothingEnabled = places > width || rows > height;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(cellCanvas, 0, 0, width, height);
  pen.fillStyle = FOUND;
  const [across, down, least] = [width / places, height / rows, 2 * devicePixelRatio];
  for (const { row, first = 0, end = 0 } of matches) {
    const [from, to] = [placeOf(first), placeOf(end)];
    pen.fillRect(from * across, row * down, Math.max(least, (to - from) * across), Math.max(least, down));
  }
}

function drawOverview({ first, columns, firstRow, endRow }) {
  const pen = overview.getContext("2d");
  const { width, height } = overview;
  pen.clearRect(0, 0, width, height);
  if (!width || !columns.length) return;
  pen.drawImage(miniature, 0, 0);
  pen.lineWidth = 1.5 * devicePixelRatio;
  pen.strokeStyle = INK;
  // Along one side: never too small to see, nor off the strip.
  const span = (from, count, total, pixels) => {
    const room = pixels - pen.lineWidth;
    const size = Math.max(4 * devicePixelRatio, (room * count) / total);
    return [pen.lineWidth / 2 + Math.min(room - size, (room * from) / total), size];
  };
  const [x, boxWidth] = span(first, columns.length, view.columns.length, width);
  const [y, boxHeight] = span(firstRow, endRow - firstRow, view.panel.names.length, height);
  pen.strokeRect(x, y, boxWidth, boxHeight);
}
