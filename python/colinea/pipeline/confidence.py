"""How likely each residue is to be aligned rightly, in an alignment from any source."""

import math
import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles, Floats, Indices, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.engine.comparisons import Comparer
from colinea.engine.model_choice import PairModels, choose_models
from colinea.engine.parameters import Confidence
from colinea.engine.priors import contact_priors, tie_priors
from colinea.stages.posteriors import THRESHOLD, all_pairs


class _Judge(NamedTuple):
    models: PairModels
    odds_factor: float


def _sums_and_partners(
    family: Family, layout: Layout, judge: _Judge, runtime: Runtime
) -> tuple[Doubles, Indices]:
    """For each residue, its summed posteriors with the others in its column, and their number."""
    pairs = all_pairs(len(family))
    pairs = pairs[(family.lengths[pairs] > 0).all(axis=1)]
    if (structure := judge.models.structure) and len(pairs):
        priors = contact_priors(family, pairs, structure, layout, runtime)
    else:
        priors = tie_priors(family, pairs, runtime)
    comparer = Comparer(family, pairs, judge.models, runtime)
    posteriors = comparer.compare(THRESHOLD, priors).posteriors
    sums = _core.aligned_posteriors(runtime.native, posteriors, layout.columns, judge.odds_factor)
    return sums, np.bincount(layout.columns)[layout.columns] - 1


def _judge_panel(family: Family, layout: Layout, judge: _Judge, runtime: Runtime) -> Floats:
    """NaN for a residue with no partner in the panel."""
    longest = int(family.lengths.max())
    windows = 1 if longest <= Confidence.longest_whole else math.ceil(longest / Confidence.window)
    busiest = np.flatnonzero(np.bincount(layout.columns, minlength=layout.width))
    # No window may hold too much of any row, even of one that shares few columns with the rest.
    windows = max(windows, math.ceil(len(busiest) / (2 * Confidence.longest_whole)))
    cuts = [0, *busiest[len(busiest) * np.arange(1, windows) // windows], layout.width]
    bounds = np.array([np.searchsorted(layout[row], cuts) for row in range(len(layout))])
    bounds += layout.starts[:-1, None]
    means = np.full(len(family.codes), np.nan, np.float32)
    for first, last in pairwise(bounds.T):
        residues = np.concatenate([np.arange(*span) for span in zip(first, last, strict=True)])
        starts = starts_of(last - first)
        part = family.pieces(residues, starts)
        columns = layout.columns[residues]
        sums, partners = _sums_and_partners(
            part, Layout(columns - columns.min(), starts, 0), judge, runtime
        )
        means[residues[partners > 0]] = sums[partners > 0] / partners[partners > 0]
    return means


def estimate_confidence(
    family: Family, layout: Layout, runtime: Runtime, models: PairModels | None = None
) -> Floats:
    """Estimates each residue's share of right partners in its column; NaN if it has none.

    Rows are compared within random panels, under the given models or else the default's.
    """
    count, length = len(family), min(len(family.codes) / len(family), Confidence.longest_whole)
    affordable = 2 * Confidence.cells / (len(family.codes) * length)
    size = min(max(affordable, Confidence.smallest_panel), Confidence.largest_panel)
    panels = np.array_split(random.Random(0).sample(range(count), count), math.ceil(count / size))
    means = np.empty(len(family.codes), np.float32)
    agreeing = math.sqrt(min(count, Confidence.most_rows_counted))
    odds_factor = max(Confidence.odds_factor[family.alphabet] * agreeing, 1)
    judge = _Judge(models or choose_models(family, runtime), odds_factor)
    quiet = runtime.without_progress()
    for done, rows in enumerate(panels, 1):
        panel = family.take(rows)
        found = np.split(_judge_panel(panel, layout.take(rows), judge, quiet), panel.starts[1:-1])
        for row, values in zip(rows.tolist(), found, strict=True):
            means[family.starts[row] : family.starts[row + 1]] = values
        runtime.report("confidence", done, len(panels))

    # A residue whose partners are all in other panels takes the mean of its column or, if no panel
    # has two of that column, of its neighbours in the sequence.
    known, unknown = np.flatnonzero(~np.isnan(means)), np.flatnonzero(np.isnan(means))
    columns = layout.columns[unknown]
    sums = np.bincount(layout.columns[known], means[known], layout.width)[columns]
    counts = np.bincount(layout.columns[known], minlength=layout.width)[columns]
    nearby = np.interp(unknown, known, means[known]) if len(known) else 0
    means[unknown] = np.where(counts > 0, sums / np.maximum(counts, 1), nearby)
    means[unknown[np.bincount(layout.columns)[columns] < 2]] = np.nan
    return means
