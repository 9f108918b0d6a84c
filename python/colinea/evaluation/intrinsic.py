"""Judging an alignment with nothing to compare it with."""

from dataclasses import dataclass, replace

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Floats
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.evaluation.identity import mean_identity
from colinea.evaluation.sampling import MOST_PARTNERS, evenly_spaced
from colinea.io.sources import Source, load_alignment
from colinea.methods.pipeline import with_confidence
from colinea.models.series import pair_scoring
from colinea.stages.guide_tree import cluster
from colinea.stages.posteriors import all_pairs
from colinea.stages.similarity import kmer_similarity
from colinea.stages.tallies import weighted_pair_scores
from colinea.stages.weights import tree_weights


@dataclass(frozen=True)
class IntrinsicScores:
    """docs/scoring.md defines them. All but the first run from 0 to 1."""

    weighted_sum_of_pairs: float
    identity: float
    identity_over_shorter: float
    expected_accuracy: float


def confidence_of(alignment: Alignment, kind: SequenceType, threads: int | None) -> Floats:
    """For each residue, the probability that it is aligned rightly."""
    return with_confidence(replace(alignment, type=kind), threads).require_confidence()


def _weighted_sum_of_pairs(alignment: Alignment, kind: SequenceType, runtime: Runtime) -> float:
    """The weights come from the sequences alone, so that alignments of one family compare."""
    present = np.flatnonzero(np.diff(alignment.layout.starts))
    rows, alphabet = present[evenly_spaced(len(present), MOST_PARTNERS)], alphabet_of(kind)
    residues = [alphabet.encode(alignment.records.residues[row]) for row in rows.tolist()]
    family = Family.of_codes(alphabet, residues)
    weights = len(rows) * tree_weights(cluster(1 - kmer_similarity(family, runtime)))
    layout, pairs = alignment.layout.take(rows), all_pairs(len(rows))
    terms = weighted_pair_scores(family, pair_scoring(alphabet), weights, runtime, layout, pairs)
    return float(terms.mean()) * len(present) * (len(present) - 1) / 2


def score_alone(
    alignment: Source, *, type: SequenceType | None = None, threads: int | None = None
) -> IntrinsicScores:
    """The weighted sum of pairs, the identity and the expected accuracy of any alignment."""
    alignment = load_alignment(alignment)
    columns = alignment.layout.columns
    partners = np.bincount(columns)[columns] - 1
    if not partners.any():
        raise InputError(
            f"{alignment.records.source}: aligns no two residues, so nothing can be scored"
        )
    kind = type or alignment.known_type()
    confidence = np.nan_to_num(confidence_of(alignment, kind, threads))
    return IntrinsicScores(
        _weighted_sum_of_pairs(alignment, kind, Runtime.using(threads)),
        *mean_identity(alignment),
        float(np.average(confidence, weights=partners)),
    )
