"""The tables that sum up one set's results."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from colinea.data.arrays import Doubles
from colinea.evaluation.benchmark import statistics
from colinea.evaluation.benchmark.groups import GROUPINGS, by_half, parent_family
from colinea.evaluation.benchmark.statistics import mean
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.reference import MEASURES
from colinea.evaluation.sheet import Sheet, fixed, p_value

# A table of every pair of more methods could not be read.
_MOST_COMPARED = 12


def shown(table: Table, measure: str) -> Doubles:
    """Scales a measure for display: accuracies in per cent, and the shift error in residues."""
    return table[measure] * (1 if measure == "pse" else 100)


def _sign(measure: str) -> int:
    return -1 if measure == "pse" else 1


def _total(values: Doubles) -> float:
    return mean(values) * int(np.count_nonzero(~np.isnan(values)))


def overview(table: Table, measure: str = "sp") -> Sheet:
    """Tabulates each method's accuracy, time and memory, over the families that it finished."""
    measures = [m for m in dict.fromkeys(["sp", "tc", measure]) if not np.isnan(table[m]).all()]
    rows = [
        [
            method,
            str(table.succeeded[:, k].sum()),
            str(np.count_nonzero(table.errors[:, k])),
            *(fixed(mean(shown(table, name)[:, k])) for name in measures),
            fixed(_total(table["cpu_seconds"][:, k])),
            fixed(_total(table["wall_seconds"][:, k])),
            fixed(np.fmax.reduce(table["peak_bytes"][:, k]) / 1e6, 0),
        ]
        for k, method in enumerate(table.methods)
    ]
    header = ["Method", "Families", "Failed", *(MEASURES[name] for name in measures)]
    return Sheet("Overview", [*header, "CPU s", "Wall s", "Peak MB"], rows)


def means_by(table: Table, measure: str, grouping: str) -> Sheet:
    """Tabulates each method's mean in each group of families, and the best-of-all ceiling."""
    values, sign = shown(table, measure), _sign(measure)
    groups = {
        label: statistics.complete_rows(values[members])
        for label, members in GROUPINGS[grouping](table).items()
    }
    groups = {label: group for label, group in groups.items() if len(group)}
    rows = [
        [method, *(fixed(mean(group[:, k])) for group in groups.values())]
        for k, method in enumerate(table.methods)
    ]
    if len(rows) > 1:
        ceilings = (sign * statistics.wins(sign * group).ceiling for group in groups.values())
        rows.append(["best of all", *map(fixed, ceilings)])
    header = ["Method", *(f"{label} ({len(group)})" for label, group in groups.items())]
    return Sheet(f"{MEASURES[measure]} by {grouping}", header, rows)


def wins(table: Table, measure: str) -> Sheet:
    """Counts the families on which each method is the best, alone or in a tie."""
    values, sign = statistics.complete_rows(shown(table, measure)), _sign(measure)
    unique, tied, ceiling = statistics.wins(sign * values)
    rows = [
        [method, fixed(mean(own)), str(unique[k]), str(tied[k]), p_value(statistics.shapiro(own))]
        for k, (method, own) in enumerate(zip(table.methods, values.T, strict=True))
    ]
    rows.append(["best of all", fixed(sign * ceiling), "", "", ""])
    header = ["Method", "Mean", "Unique wins", "Tied wins", "Shapiro p"]
    return Sheet(f"{MEASURES[measure]}: wins on {len(values)} families", header, rows)


def significance(table: Table, measure: str) -> Sheet:
    """Compares the best methods in pairs, by one-sided Wilcoxon signed-rank tests."""
    values = _sign(measure) * table[measure]
    ranked = sorted(range(len(table.methods)), key=lambda k: -mean(values[:, k]))[:_MOST_COMPARED]
    rows = [
        [
            table.methods[k],
            *(
                p_value(statistics.wilcoxon(values[:, k], values[:, other])) if other != k else ""
                for other in ranked
            ),
        ]
        for k in ranked
    ]
    title = f"{MEASURES[measure]}: Wilcoxon p that the row is better than the column"
    if len(ranked) < len(table.methods):
        title += f", for the best {len(ranked)} methods"
    return Sheet(title, ["Method", *(table.methods[k] for k in ranked)], rows)


def sweeps(table: Table, measure: str) -> Sheet:
    """Cross-validates each sweep: chooses a setting on half the families, and tests on the rest."""
    variants = defaultdict(list)
    for name in table.methods:
        variants[name.partition(":")[0]].append(name)
    rows = []
    for names in (names for names in variants.values() if len(names) > 1):
        values = shown(table.of_methods(names), measure)
        halves = {
            half: statistics.complete_rows(values[members])
            for half, members in by_half(table).items()
        }
        for chosen_on, tested_on in (("train", "test"), ("test", "train")):
            best = int(np.argmax(_sign(measure) * halves[chosen_on].sum(axis=0)))
            means = (fixed(mean(halves[half][:, best])) for half in (chosen_on, tested_on))
            rows.append([names[best], chosen_on, *means])
    header = ["Best setting", "Chosen on", "On that half", "On the other half"]
    return Sheet(f"{MEASURES[measure]}: parameter sweeps", header, rows)


def _is_oxbench(table: Table) -> bool:
    """By the set's name, or by most of its families': one alone may be a PDB code, as 1t46 is."""
    names = table.families["name"].tolist()
    subfamilies = sum(parent_family(name) != name for name in names)
    return any("oxbench" in name.lower() for name in table.sets) or 2 * subfamilies > len(names)


def summarise(table: Table, measure: str = "sp", in_full: bool = False) -> Iterator[Sheet]:
    """Yields the tables of one set; `in_full` adds more groupings and the statistical tests.

    All but the overview cover only the families that every method finished.
    """
    yield overview(table, measure)
    table = table.keeping(~np.isnan(table[measure]))
    if not table.methods:
        return
    suitable = [name for name in GROUPINGS if "OXBench" not in name or _is_oxbench(table)]
    for grouping in suitable if in_full else ["subset"]:
        if len((sheet := means_by(table, measure, grouping)).header) > 2:
            yield sheet
    if (sheet := sweeps(table, measure)).rows:
        yield sheet
    if in_full:
        yield wins(table, measure)
        if len(table.methods) > 1:
            yield significance(table, measure)
