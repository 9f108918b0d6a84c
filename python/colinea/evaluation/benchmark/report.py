"""A results file as one web page."""

import numpy as np

from colinea.display.pages import render
from colinea.evaluation.benchmark.summary import shown, summarise
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.plots import Panel, Series, plot
from colinea.evaluation.reference import MEASURES
from colinea.evaluation.sheet import Sheet, fixed

_SHORTEST_TIME = 1e-4  # seconds; a logarithmic axis has no 0


def accuracy_against_time(table: Table, measure: str) -> Panel | None:
    """Plots each method's mean accuracy against its total CPU time.

    It covers the families on which every timed method has a score, and is None if there are none.
    """
    timed = table.keeping(~np.isnan(table[measure] + table["cpu_seconds"]))
    timed = timed.where(~np.isnan((timed[measure] + timed["cpu_seconds"]).sum(axis=1)))
    if not timed.methods or not len(timed):
        return None
    seconds = np.maximum(timed["cpu_seconds"].sum(axis=0), _SHORTEST_TIME)
    points = zip(seconds.tolist(), shown(timed, measure).mean(axis=0).tolist(), strict=True)
    series = [Series(name, [point]) for name, point in zip(timed.methods, points, strict=True)]
    return Panel("", f"CPU seconds for {len(timed)} families", MEASURES[measure], series, True)


def _plots(table: Table, measure: str) -> str:
    measures = measure, "sp" if measure == "tc" else "tc"
    panels = [panel for name in measures if (panel := accuracy_against_time(table, name))]
    return plot(panels) if panels else ""


def _families(table: Table, measure: str) -> Sheet:
    facts, has_references = table.families, not np.isnan(table[measure]).all()
    values = shown(table, measure) if has_references else table["cpu_seconds"]
    rows = [
        [
            facts["name"][row],
            facts["subset"][row],
            fixed(facts["sequences"][row], 0),
            fixed(facts["mean_length"][row], 0),
            fixed(100 * facts["identity"][row], 1),
            *(
                "failed" if error else fixed(value)
                for value, error in zip(values[row].tolist(), table.errors[row], strict=True)
            ),
        ]
        for row in range(len(table))
    ]
    header = ["Family", "Subset", "Sequences", "Mean length", "Identity", *table.methods]
    return Sheet(
        f"{MEASURES[measure] if has_references else 'CPU seconds'} by family", header, rows
    )


def report_page(table: Table, measure: str = "sp") -> str:
    """Renders the HTML report: for each set, its plots, its summaries and a row per family."""
    parts = {name: table.of_set(name) for name in table.sets}
    sets = [
        {
            "name": name,
            "plot": _plots(part, measure),
            "sheets": list(summarise(part, measure, in_full=True)),
            "families": _families(part, measure),
        }
        for name, part in parts.items()
    ]
    return render("report.html", title="Alignment benchmark", sets=sets)
