"""A confidence and a tree for an alignment whose method gave none, each found on first use."""

from dataclasses import replace
from functools import partial

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Floats
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.selection import Selection
from colinea.data.sequence_type import alphabet_of
from colinea.data.tree import Tree
from colinea.methods.base import Result
from colinea.pipeline.duplicates import encode_all, select_all, select_distinct

ONE_LEAF = Tree([], [0.0])
# Past this, comparing all rows takes seconds, and the tree comes from the unaligned sequences.
_MOST_COMPARED_CELLS = 2e9


def confidence_of(selection: Selection, result: Result, threads: int) -> Floats:
    """Estimates the confidence of each residue of the records, by the evidence that aligned."""
    from colinea.pipeline.apart import confidence_apart
    from colinea.pipeline.confidence import estimate_confidence

    family = selection.family
    if len(family) < 2:
        confidence = np.full(len(family.codes), np.nan, np.float32)
    else:
        runtime = Runtime(threads)
        estimate = partial(estimate_confidence, runtime=runtime, models=result.models)
        confidence = confidence_apart(family, result.layout, estimate, runtime)
    return selection.restore_confidence(confidence)


def _encoded(alignment: Alignment) -> Family:
    return encode_all(alignment.records, alphabet_of(alignment.known_type()))


def _estimate(alignment: Alignment, threads: int) -> Floats:
    selection = select_all(_encoded(alignment))
    layout = Layout(alignment.layout.columns, selection.family.starts, alignment.width)
    return confidence_of(selection, Result(layout), threads)


def with_confidence(alignment: Alignment, threads: int | None = None) -> Alignment:
    """The alignment, whatever made it, with an estimated confidence if it had none."""
    if alignment.find_confidence:
        return alignment
    estimate = partial(_estimate, alignment, Runtime.using(threads).threads)
    return replace(alignment, find_confidence=estimate)


def _cluster_rows(alignment: Alignment) -> Tree:
    from colinea.engine.neighbours import spanning_tree
    from colinea.pipeline.distances import p_distances
    from colinea.stages.guide_tree import cluster

    if len(alignment) ** 2 * max(alignment.width, 1000) <= _MOST_COMPARED_CELLS:
        return cluster(p_distances(alignment))
    selection = select_distinct(_encoded(alignment))
    if len(selection.family) < 2:
        return selection.restore_tree(ONE_LEAF)
    return selection.restore_tree(spanning_tree(selection.family, Runtime()).forest.tree())


def with_tree(alignment: Alignment) -> Alignment:
    """The alignment, with a tree of its rows if it had no guide tree."""
    return replace(alignment, find_tree=alignment.find_tree or partial(_cluster_rows, alignment))
