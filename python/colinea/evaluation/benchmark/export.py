"""Every run as a line of a table."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from colinea.evaluation.benchmark.table import Table
from colinea.io.streams import PathLike, encode_text, open_output
from colinea.io.tables import text_cell


def runs_of(table: Table) -> Iterator[dict[str, Any]]:
    """Yields each run that was tried, with its family's facts. None stands for a missing value."""
    for row, column in np.argwhere(table.tried).tolist():
        run = {name: values[row].item() for name, values in table.families.items()}
        run["method"] = table.methods[column]
        run |= {name: values[row, column].item() for name, values in table.values.items()}
        run["error"] = table.errors[row, column]
        yield {k: None if isinstance(v, float) and math.isnan(v) else v for k, v in run.items()}


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else text_cell(str(value))


def export_table(table: Table, path: PathLike) -> None:
    """Writes every run, tab-separated, under a line of headings."""
    runs = list(runs_of(table))
    lines = ["\t".join(runs[0]), *("\t".join(map(_cell, run.values())) for run in runs), ""]
    with open_output(path) as stream:
        stream.write(encode_text("\n".join(lines)))
