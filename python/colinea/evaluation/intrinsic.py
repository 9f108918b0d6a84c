"""Judging an alignment with nothing to compare it with."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles, Floats, Indices
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.editing.convert import load_as
from colinea.editing.rows import coverage, encoded, identity_to_the_rest, sum_by_row
from colinea.evaluation.identity import mean_identity
from colinea.evaluation.sampling import MOST_PARTNERS, evenly_spaced
from colinea.io.sources import Source, load_alignment
from colinea.models.series import pair_scoring
from colinea.pipeline.estimates import with_confidence
from colinea.pipeline.outliers import find_outliers
from colinea.stages.guide_tree import cluster
from colinea.stages.posteriors import all_pairs
from colinea.stages.similarity import kmer_similarity
from colinea.stages.tallies import weighted_pair_scores
from colinea.stages.weights import tree_weights

# Past this many residues fewer rows are sampled, since judging a residue takes microseconds.
_MOST_RESIDUES, _FEWEST_ROWS = 1_000_000, 24


@dataclass(frozen=True)
class IntrinsicScores:
    """An alignment's scores without a reference. All but the first run from 0 to 1."""

    weighted_sum_of_pairs: float
    identity: float
    identity_over_shorter: float
    expected_accuracy: float


class RowScores(NamedTuple):
    """How one row fits its alignment. A row that is aligned with nothing has None for a mean."""

    name: str
    residues: int
    identity: float | None  # the share of its aligned pairs that are identical
    coverage: float  # its share of the consensus columns
    confidence: float | None  # the mean over its aligned residues
    outlier: bool  # whether it has no detectable homology to the rest


def confidence_of(alignment: Alignment, kind: SequenceType, threads: int | None) -> Floats:
    """Estimates for each residue the probability that it is aligned rightly."""
    return with_confidence(replace(alignment, type=kind), threads).require_confidence()


def _sample(alignment: Alignment, present: Indices) -> Alignment:
    """Evenly spaced rows, of those that have residues."""
    affordable = _MOST_RESIDUES * len(present) // len(alignment.layout.columns)
    rows = present[evenly_spaced(len(present), min(max(affordable, _FEWEST_ROWS), MOST_PARTNERS))]
    residues = [alignment.records.residues[row] for row in rows.tolist()]
    return Alignment(Records([""] * len(rows), residues), alignment.layout.take(rows))


def _mean_pair_score(alignment: Alignment, kind: SequenceType, runtime: Runtime) -> float:
    """The weights come from the sequences alone, so that alignments of one family compare."""
    alphabet, count = alphabet_of(kind), len(alignment)
    family = Family.of_codes(alphabet, list(map(alphabet.encode, alignment.records.residues)))
    weights = count * tree_weights(cluster(1 - kmer_similarity(family, runtime)))
    scoring, pairs = pair_scoring(alphabet), all_pairs(count)
    terms = weighted_pair_scores(family, scoring, weights, runtime, alignment.layout, pairs)
    return float(terms.mean())


def score_alone(
    alignment: Source, *, type: SequenceType | None = None, threads: int | None = None
) -> IntrinsicScores:
    """Scores an alignment by its weighted sum of pairs, identity and expected accuracy."""
    alignment = load_alignment(alignment)
    present = np.flatnonzero(alignment.records.lengths)
    sample = _sample(alignment, present) if len(present) else alignment
    partners = np.bincount(sample.layout.columns)[sample.layout.columns] - 1
    if not partners.any():
        raise InputError(
            f"{alignment.records.source}: aligns no two residues, so nothing can be scored"
        )
    kind = type or alignment.known_type()
    mean_score = _mean_pair_score(sample, kind, Runtime.using(threads))
    confidence = np.nan_to_num(confidence_of(sample, kind, threads))
    return IntrinsicScores(
        mean_score * math.comb(len(present), 2),
        *mean_identity(sample),
        float(np.average(confidence, weights=partners)),
    )


def score_rows(
    alignment: Source, *, type: SequenceType | None = None, threads: int | None = None
) -> list[RowScores]:
    """Scores each row by its identity, coverage and confidence, and marks the outliers.

    >>> [row.coverage for row in score_rows(["MKVLATWY", "MKVLATWY", "MKVL----"])]
    [1.0, 1.0, 0.5]
    """
    alignment = load_as(alignment, type)
    alignment = replace(alignment, type=alignment.known_type())
    layout = alignment.layout
    confidence = with_confidence(alignment, threads).require_confidence()
    aligned = sum_by_row(~np.isnan(confidence), layout)
    means = sum_by_row(np.nan_to_num(confidence), layout) / np.where(aligned > 0, aligned, np.nan)
    outliers = find_outliers(encoded(alignment), layout, Runtime.using(threads))
    columns = (
        alignment.records.lengths.tolist(),
        _none_for_nan(identity_to_the_rest(alignment)),
        coverage(alignment).tolist(),
        _none_for_nan(means),
        np.isin(np.arange(len(alignment)), outliers).tolist(),
    )
    return [RowScores(*row) for row in zip(alignment.records.names, *columns, strict=True)]


def _none_for_nan(values: Doubles) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]
