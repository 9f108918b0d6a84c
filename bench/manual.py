"""Keeps a table of the manual in step with the script that measures it."""

from pathlib import Path

from colinea.evaluation.sheet import Sheet

DOCS = Path(__file__).parent.parent / "docs"


def publish(sheet: Sheet, page: str) -> None:
    """Prints the sheet, and writes its rows over those with the same labels in the page's table."""
    print(sheet, end="\n\n", flush=True)
    lines = (DOCS / page).read_text().splitlines()
    start = lines.index(f"| {' | '.join(sheet.header)} |")
    for row in sheet.rows:
        at = next(k for k in range(start, len(lines)) if lines[k].startswith(f"| {row[0]} |"))
        lines[at] = f"| {' | '.join(row)} |"
    (DOCS / page).write_text("\n".join(lines) + "\n")
