"""PALIGN (Song et al.): sequences join an ensemble of k profile HMMs, one at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.settings import Cost, Positive, Share
from colinea.data.tracks import Tracks
from colinea.data.tree import Tree
from colinea.io.secondary_structure import STATE_COUNT, UNKNOWN, load_states
from colinea.methods.base import Method, Result
from colinea.models.scoring import MatrixLike, matrix_for
from colinea.stages.ensemble import Ensemble
from colinea.stages.guide_tree import addition_order, ladder
from colinea.stages.k_best import BYTES_PER_CELL


@dataclass(frozen=True, kw_only=True)
class Palign(Method):
    k: Positive = 5
    matrix: MatrixLike = "PAM250"
    nucleotide_matrix: MatrixLike = "NUC.4.4"
    gap_open: Cost = 19.814
    gap_extend: Cost = 1.396
    free_ends: bool = False
    secondary_structure: Any = None  # anything that `align` takes as sequences
    structure_weight: Share = 0.2
    # The score of two equal states, before that weight. With the paper's 1, structure does harm.
    structure_match: Cost = 20.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gap_open < self.gap_extend:
            raise OptionError(f"gap_open must be at least {self.gap_extend}, not {self.gap_open}")

    def tracks_for(self, records: Records) -> Tracks:
        """Reads each residue's secondary structure, if that is given."""
        if self.secondary_structure is None:
            return {}
        return {"structure": load_states(self.secondary_structure, records)}

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Adds the sequences in turn, and keeps the k best alignments at each step."""
        scores = matrix_for(family.alphabet, self.matrix, self.nucleotide_matrix).scores
        if self.secondary_structure is not None:
            family, scores = self._with_structure(family, scores)
        ensemble = Ensemble(family, scores, self.gap_open, self.gap_extend, self.free_ends, runtime)
        order = tree.leaves(tree.root) if tree else addition_order(ensemble.pair_scores(), np.add)
        ranked = ensemble.grow(order, self.k)
        best, *others = (ensemble.layout(group) for group, _ in ranked)
        details = {"scores": [score for _, score in ranked]}
        return Result(best, ladder(order), alternatives=tuple(others), details=details)

    def _with_structure(self, family: Family, scores: Doubles) -> tuple[Family, Doubles]:
        """Each residue and its state become one code."""
        agreement = self.structure_match * np.diag(np.arange(STATE_COUNT) != UNKNOWN)
        residue_part = np.kron(scores, np.ones_like(agreement))
        state_part = np.kron(np.ones_like(scores), agreement)
        weight = self.structure_weight
        codes = family.codes * STATE_COUNT + family.tracks["structure"]
        return replace(family, codes=codes), (1 - weight) * residue_part + weight * state_part

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the pairs' scores, the DP tables and the candidates."""
        longest = float(family.lengths.max())
        tables = 1.5 * BYTES_PER_CELL * longest**2 * min(threads, self.k)
        candidates = self.k * (16.0 * len(family.codes) + (1000 + 4 * self.k) * longest)
        return 24.0 * len(family) ** 2 + tables + candidates + 300.0 * self.k**2
