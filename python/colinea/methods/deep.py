"""`auto`, with its hardest merges done again under a protein language model."""

import math
from dataclasses import dataclass, replace

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.auto import Auto
from colinea.methods.base import Result
from colinea.models.context import ContextModel, load_model, shipped_model
from colinea.stages.clusters import columns_within

# Embedding a residue takes as long as a million cells of DP, so that is what sets the clusters.
_MOST_CLUSTERS = 32
_EASY = 0.7  # in divergence; closer sequences gain nothing from the language model
_BYTES_OF_LANGUAGE_MODEL, _BYTES_PER_THREAD = 700e6, 300e6


@dataclass(frozen=True, kw_only=True)
class Deep(Auto):
    language_model: str = ""  # a folder, or a name on the Hugging Face hub
    large: bool = False  # ESM-2 150M in place of 35M
    described: int = 2

    def pair_model(self, family: Family, runtime: Runtime) -> ContextModel:
        shipped = "deep_large" if self.large else "deep"
        head = load_model(self.model, PROTEIN) if self.model else shipped_model(shipped)
        if not head.language_model:
            raise InputError(f"{self.model}: is not a head for a language model; use --method auto")
        return replace(head, language_model=self.language_model or head.language_model)

    def cluster_count(self, family: Family) -> int:
        most = max(int(_MOST_CLUSTERS * math.sqrt(self.effort)), 2)
        return min(super().cluster_count(family), most)

    def usual_easy(self, family: Family) -> float:
        return 0 if self.unalign else _EASY

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        if family.alphabet is not PROTEIN:
            raise InputError("deep aligns proteins; use --codon for coding DNA, or --method auto")
        # Even a family that needs no embedding should show at once that deep cannot run here.
        self.pair_model(family, runtime).embedder()
        first = Auto(seed=self.seed, unalign=self.unalign).align(family, runtime, tree)
        clusters = self.divide(family, runtime, tree)
        if len(clusters) == 1:
            return first
        columns = columns_within(clusters, first.layout)
        return self.align_clusters(family, clusters, columns, runtime, tree)

    def memory_needed(self, family: Family, threads: int) -> float:
        embedding = _BYTES_OF_LANGUAGE_MODEL + _BYTES_PER_THREAD * min(threads, len(family))
        return super().memory_needed(family, threads) + embedding * (2 if self.large else 1)
