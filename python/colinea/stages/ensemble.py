"""PALIGN's ensemble: the k best alignments so far, each described by a profile HMM."""

import heapq
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.models.scoring import Scoring, SubstitutionMatrix
from colinea.stages.groups import Group, joined_group, lone_group, native_group
from colinea.stages.k_best import (
    DELETING,
    INSERTING,
    OFFSET,
    SCALE,
    StepProfile,
    affine_steps,
    k_best_paths,
)


class Candidate(NamedTuple):
    group: Group
    score: float  # summed over all its pairs of rows, as each was scored when it was made


@dataclass(frozen=True, eq=False)
class Ensemble:
    family: Family
    scores: Doubles  # indexed by the family's codes
    gap_open: float
    gap_extend: float
    free_ends: bool
    runtime: Runtime

    def pair_scores(self) -> Doubles:
        """A square table of each pair's best score, to three decimals."""
        matrix = SubstitutionMatrix("", self.scores.round(3))
        scoring = Scoring(matrix, round(self.gap_open, 3), round(self.gap_extend, 3))
        mode = _core.Mode.SEMI_GLOBAL if self.free_ends else _core.Mode.GLOBAL
        native = self.runtime.native_for("similarity")
        scores = _core.all_scores(
            native, scoring.native, mode, self.family.codes, self.family.starts
        )
        return scores / scoring.scale

    def grow(self, order: list[int], size: int) -> list[Candidate]:
        """Adds the sequences in this order, keeping the `size` best alignments after each."""
        candidates = [Candidate(lone_group(self.family, order[0]), 0)]
        for rows, sequence in enumerate(order[1:], 1):
            hmms = [self.profile_hmm(group) for group, _ in candidates]
            paths = k_best_paths(hmms, self.family[sequence], size, self.free_ends, self.runtime)
            scored = [(candidates[path.profile].score + rows * path.score, path) for path in paths]
            added = lone_group(self.family, sequence)
            candidates = [
                Candidate(joined_group(candidates[path.profile].group, added, path.merge()), score)
                for score, path in heapq.nlargest(size, scored, key=lambda entry: entry[0])
            ]
            self.runtime.report("merging", rows, len(order) - 1)
        return candidates

    def profile_hmm(self, group: Group) -> StepProfile:
        """Scores each step as its mean against the rows, of which a share T has a residue next.

        A match scores T times the column's mean score, less (1 - T) times the gap cost. A deletion
        or an insertion faces only the rows with a residue, so costs T times the gap cost.
        """
        family, rows = self.family, len(group.members)
        native = native_group(family, np.ones(len(family)), group)
        emitted = _core.column_means(native, self.scores.astype(np.float32))
        to_match = self._transitions(group)
        steps = affine_steps(group.width, self.gap_open, self.gap_extend)
        steps[1:, SCALE] = to_match
        steps[1:, OFFSET] = (to_match - 1) * [self.gap_open, self.gap_extend, self.gap_extend]
        steps[1:, DELETING] *= to_match
        steps[:-1, INSERTING] *= to_match
        return StepProfile(emitted * (rows / np.bincount(group.columns)[:, None]), steps)

    def _transitions(self, group: Group) -> Doubles:
        """The probability of each column's match state after a match, a deletion and an insertion.

        Where no row shows the earlier state, it is the share of rows with a residue in the column.
        """
        rows = len(group.members)
        present = np.bincount(group.columns)
        follows = np.diff(group.columns) == 1
        follows[group.layout.starts[1:-1] - 1] = False
        staying = np.bincount(group.columns[1:][follows], minlength=group.width)
        # Every row starts in a match state before the first column.
        before, staying[0] = np.append(rows, present[:-1]), present[0]
        occupancy = present / rows
        resuming = np.divide(
            present - staying, rows - before, occupancy.copy(), where=before < rows
        )
        return np.stack([staying / before, resuming, occupancy], axis=1)

    def layout(self, group: Group) -> Layout:
        """The group's layout, with its rows in the family's order."""
        return group.layout.take(np.argsort(group.members))
