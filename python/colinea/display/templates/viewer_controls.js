// Scrolling, zooming, searching and pointing.

const element = (id) => document.getElementById(id);
const scroller = element("scroller");
const FONT_SIZES = [1, 2, 4, 8, 11, 14, 18];
let sizes;
let matches = [];

const redraw = () => draw(sizes, scroller);

function layOut() {
  sizes = measure();
  Object.assign(element("extent").style, {
    width: `${sizes.left + view.panel.width * sizes.cellWidth + 8}px`,
    height: `${sizes.top + view.panel.names.length * sizes.cellHeight + 8}px`,
  });
  // The canvas must not be what makes the scroller overflow.
  canvas.style.width = canvas.style.height = 0;
  const { clientWidth, clientHeight } = scroller;
  Object.assign(canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
  canvas.width = clientWidth * devicePixelRatio;
  canvas.height = clientHeight * devicePixelRatio;
  redraw();
}

function zoom(steps) {
  const [column, row] = [scroller.scrollLeft / sizes.cellWidth, scroller.scrollTop / sizes.cellHeight];
  view.fontSize = FONT_SIZES[FONT_SIZES.indexOf(view.fontSize) + steps] ?? view.fontSize;
  layOut();
  scroller.scrollTo(column * sizes.cellWidth, row * sizes.cellHeight);
}

function showMatch(index) {
  index = (index + matches.length) % matches.length;
  const match = (view.match = matches[index]);
  const total = `${matches.length.toLocaleString("en")}${matches.length >= MOST_MATCHES ? "+" : ""}`;
  const none = element("search").value.trim() ? "no match" : "";
  element("found").value = match ? `${index + 1} of ${total}` : none;
  if (match) {
    scroller.scrollTop = match.row * sizes.cellHeight - (scroller.clientHeight - sizes.top) / 2;
    const margin = (scroller.clientWidth - sizes.left) / 3;
    if (match.end) scroller.scrollLeft = match.first * sizes.cellWidth - margin;
  }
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
  showMatch(0);
}

function chooseColouring() {
  view.colouring = element("colouring").value;
  const legend = element("legend");
  legend.replaceChildren();
  const addKey = (meaning, style) => {
    const swatch = document.createElement("i");
    Object.assign(swatch.style, style);
    legend.append(swatch, meaning);
  };
  for (const [meaning, background] of Object.entries(COLOURINGS[view.colouring].legend)) {
    addKey(meaning, { background });
  }
  if (view.panel.regions.length) addKey("conserved region", { outline: `1.5px solid ${INK}` });
}

function choosePanel() {
  view.panel = data.panels[element("panel").selectedIndex];
  chooseColouring();
  layOut();
  search();
}

function point({ offsetX, offsetY }) {
  const inside = (offset, scrolled, size, count) => {
    const index = Math.floor((offset + scrolled) / size);
    return offset >= 0 && index < count ? index : null;
  };
  const { panel } = view;
  const row = inside(offsetY - sizes.top, scroller.scrollTop, sizes.cellHeight, panel.names.length);
  const column = inside(offsetX - sizes.left, scroller.scrollLeft, sizes.cellWidth, panel.width);
  element("status").textContent = describeCell(panel, row, column);
}

Promise.all(data.panels.map(unpackPanel)).then(() => {
  choosePanel();
  new ResizeObserver(layOut).observe(scroller);
  scroller.addEventListener("scroll", redraw);
  canvas.addEventListener("pointermove", point);
  element("panel").addEventListener("change", choosePanel);
  element("colouring").addEventListener("change", () => (chooseColouring(), redraw()));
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
