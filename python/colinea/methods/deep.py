"""`auto`, with residues described by a protein language model."""

import math
from dataclasses import dataclass, replace

from colinea.data.alphabets import PROTEIN
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.methods.auto import Auto
from colinea.models.context import ContextModel, load_model, shipped_model

# Embedding a residue takes as long as a million cells of DP, so that is what sets the clusters.
_MOST_CLUSTERS = 32
_BYTES_OF_LANGUAGE_MODEL, _BYTES_PER_THREAD = 700e6, 300e6


@dataclass(frozen=True, kw_only=True)
class Deep(Auto):
    language_model: str = ""  # a folder, or a name on the Hugging Face hub
    described: int = 2

    def pair_model(self, family: Family, runtime: Runtime) -> ContextModel:
        head = load_model(self.model, PROTEIN) if self.model else shipped_model("deep")
        if not head.language_model:
            raise InputError(f"{self.model}: is not a head for a language model; use --method auto")
        return replace(head, language_model=self.language_model or head.language_model)

    def cluster_count(self, family: Family) -> int:
        if family.alphabet is not PROTEIN:
            raise InputError("deep aligns proteins; use --codon for coding DNA, or --method auto")
        return min(
            super().cluster_count(family), max(int(_MOST_CLUSTERS * math.sqrt(self.effort)), 2)
        )

    def memory_needed(self, family: Family, threads: int) -> float:
        embedding = _BYTES_OF_LANGUAGE_MODEL + _BYTES_PER_THREAD * min(threads, len(family))
        return super().memory_needed(family, threads) + embedding
