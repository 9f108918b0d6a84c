"""What the studies share: their arguments, and keeping the manual's tables in step."""

import argparse
from pathlib import Path

from colinea.evaluation.sheet import Sheet

DOCS = Path(__file__).parent.parent / "docs"


def study_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder of benchmark sets")
    parser.add_argument("-o", "--results", required=True, help="runs that it holds are reused")
    parser.add_argument("-t", "--threads", type=int)
    return parser


def publish(sheet: Sheet, page: str) -> None:
    """Prints the sheet, and writes its rows over those with the same labels in the page's table."""
    print(sheet, end="\n\n", flush=True)
    lines = (DOCS / page).read_text().splitlines()
    start = lines.index(f"| {' | '.join(sheet.header)} |")
    for row in sheet.rows:
        at = next(k for k in range(start, len(lines)) if lines[k].startswith(f"| {row[0]} |"))
        lines[at] = f"| {' | '.join(row)} |".replace("  ", " ")
    (DOCS / page).write_text("\n".join(lines) + "\n")
