"use strict";

for (const section of document.querySelectorAll(".families")) {
  const rows = [...section.querySelectorAll("tbody tr")];
  section.querySelector("input").addEventListener("input", (event) => {
    const wanted = event.target.value.trim().toLowerCase();
    for (const row of rows) {
      const labels = [row.cells[0], row.cells[1]];
      row.hidden = !labels.some((cell) => cell.textContent.toLowerCase().includes(wanted));
    }
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").value = `${shown} of ${rows.length}`;
  });
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const keyed = [...body.rows].map((row) => {
      const text = row.cells[heading.cellIndex].textContent;
      return { row, text, number: Number(text.replaceAll(",", "") || NaN) };
    });
    // Cells without a number come last either way.
    keyed.sort(
      (a, b) =>
        isNaN(a.number) - isNaN(b.number) ||
        sign * (a.number - b.number || a.text.localeCompare(b.text)),
    );
    body.append(...keyed.map(({ row }) => row));
  });
}
