// Scrolling, zooming, hiding, searching and pointing.

const scroller = element("scroller");
const FONT_SIZES = [1, 2, 4, 8, 11, 14, 18];
let sizes;
let matches = [];

function redraw() {
  const frame = frameOf(sizes, scroller);
  draw(frame);
  drawOverview(frame);
}

function repaint() {
  paintMiniature(matches);
  redraw();
}

function layOut() {
  sizes = measure();
  Object.assign(element("extent").style, {
    width: `${sizes.left + view.columns.length * sizes.cellWidth + 8}px`,
    height: `${sizes.top + view.panel.names.length * sizes.cellHeight + 8}px`,
  });
  // The canvas must not be what makes the scroller overflow.
  canvas.style.width = canvas.style.height = 0;
  const { clientWidth, clientHeight } = scroller;
  Object.assign(canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  repaint();
}

function zoom(steps) {
  const [place, row] = [scroller.scrollLeft / sizes.cellWidth, scroller.scrollTop / sizes.cellHeight];
  view.fontSize = FONT_SIZES[FONT_SIZES.indexOf(view.fontSize) + steps] ?? view.fontSize;
  layOut();
  scroller.scrollTo(place * sizes.cellWidth, row * sizes.cellHeight);
}

function centreRow(row) {
  scroller.scrollTop = row * sizes.cellHeight - (scroller.clientHeight - sizes.top) / 2;
}

// Scrolls until the place is this share of the way across the cells in sight.
function bringPlace(place, share) {
  scroller.scrollLeft = place * sizes.cellWidth - share * (scroller.clientWidth - sizes.left);
}

function showMatch(index) {
  index = (index + matches.length) % matches.length;
  const match = (view.match = matches[index]);
  const total = `${matches.length.toLocaleString("en")}${matches.length >= MOST_MATCHES ? "+" : ""}`;
  const none = element("search").value.trim() ? "no match" : "";
  element("found").value = match ? `${index + 1} of ${total}` : none;
  if (match) centreRow(match.row);
  if (match?.end) bringPlace(placeOf(match.first), 1 / 3);
  redraw();
}

const stepMatch = (steps) => showMatch(matches.indexOf(view.match) + steps);

function search() {
  matches = findMatches(view.panel, element("search").value);
  view.matchesByRow = new Map();
  for (const match of matches) {
    if (!view.matchesByRow.has(match.row)) view.matchesByRow.set(match.row, []);
    view.matchesByRow.get(match.row).push(match);
  }
  paintMiniature(matches);
  showMatch(0);
}

function chooseColouring() {
  view.scheme = data.schemes[element("colouring").value];
  const legend = element("legend");
  legend.replaceChildren();
  const addKey = (meaning, style) => {
    const swatch = document.createElement("i");
    Object.assign(swatch.style, style);
    legend.append(swatch, meaning);
  };
  // The classes of residues would crowd out the status line.
  const keys = view.scheme.by === "letter" ? {} : view.scheme.legend;
  for (const [meaning, background] of Object.entries(keys)) addKey(meaning, { background });
  if (view.panel.regions.length) addKey("conserved region", { outline: `1.5px solid ${INK}` });
}

// Hides the gappy columns, and scrolls until this one is at the left.
function showFrom(column) {
  view.columns = columnsWithin(view.panel, Number(element("gaps").value));
  const [hidden, all] = [view.panel.width - view.columns.length, view.panel.width];
  const count = (number) => number.toLocaleString("en");
  element("hidden").textContent = hidden ? `${count(hidden)} of ${count(all)} columns hidden` : "";
  layOut();
  bringPlace(placeOf(column), 0);
  redraw();
}

const chooseGaps = () => showFrom(view.columns[Math.round(scroller.scrollLeft / sizes.cellWidth)] ?? view.panel.core);

function choosePanel() {
  view.panel = data.panels[element("panel").selectedIndex];
  chooseColouring();
  showFrom(view.panel.core);
  search();
}

function point({ offsetX, offsetY }) {
  const inside = (offset, scrolled, size, count) => {
    const index = Math.floor((offset + scrolled) / size);
    return offset >= 0 && index < count ? index : null;
  };
  const { panel, columns } = view;
  const row = inside(offsetY - sizes.top, scroller.scrollTop, sizes.cellHeight, panel.names.length);
  const place = inside(offsetX - sizes.left, scroller.scrollLeft, sizes.cellWidth, columns.length);
  element("status").textContent = describeCell(panel, row, place === null ? null : columns[place]);
}

function goTo({ offsetX, offsetY }) {
  centreRow((view.panel.names.length * offsetY) / overview.clientHeight);
  bringPlace((view.columns.length * offsetX) / overview.clientWidth, 1 / 2);
}

Promise.all(data.panels.map(unpackPanel)).then(() => {
  choosePanel();
  new ResizeObserver(layOut).observe(scroller);
  scroller.addEventListener("scroll", redraw);
  canvas.addEventListener("pointermove", point);
  overview.addEventListener("pointerdown", (event) => (overview.setPointerCapture(event.pointerId), goTo(event)));
  overview.addEventListener("pointermove", (event) => overview.hasPointerCapture(event.pointerId) && goTo(event));
  element("panel").addEventListener("change", choosePanel);
  element("colouring").addEventListener("change", () => (chooseColouring(), repaint()));
  element("gaps").addEventListener("change", chooseGaps);
  element("smaller").addEventListener("click", () => zoom(-1));
  element("larger").addEventListener("click", () => zoom(1));
  element("search").addEventListener("input", search);
  element("search").addEventListener("keydown", (event) => {
    if (event.key === "Enter") stepMatch(event.shiftKey ? -1 : 1);
  });
  element("previous").addEventListener("click", () => stepMatch(-1));
  element("next").addEventListener("click", () => stepMatch(1));
  document.body.dataset.ready = "";
});
