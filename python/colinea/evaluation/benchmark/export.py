"""Every run as a line of a table."""

import csv
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from colinea.evaluation.benchmark.table import Table
from colinea.io.streams import PathLike, encode_text, open_output

_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


def runs_of(table: Table) -> Iterator[dict[str, Any]]:
    """None stands for a missing value."""
    for row, column in np.argwhere(table.tried).tolist():
        run = {name: values[row].item() for name, values in table.families.items()}
        run["method"] = table.methods[column]
        run |= {name: values[row, column].item() for name, values in table.values.items()}
        run["error"] = table.errors[row, column]
        yield {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in run.items()}


def _cell(value: object) -> object:
    """A spreadsheet must not take a name for a formula."""
    if isinstance(value, float):
        return f"{value:.12g}"
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_MARKS) else value


def export_table(table: Table, path: PathLike) -> None:
    """With commas if the name says .csv, and otherwise with tabs."""
    text = io.StringIO()
    is_csv = ".csv" in Path(str(path).lower()).suffixes
    writer = csv.writer(text, delimiter="," if is_csv else "\t", lineterminator="\n")
    for index, run in enumerate(runs_of(table)):
        if index == 0:
            writer.writerow(run)
        writer.writerow(map(_cell, run.values()))
    with open_output(path) as stream:
        stream.write(encode_text(text.getvalue()))
