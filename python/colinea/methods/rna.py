"""`auto` for RNA, with its base pairs as further evidence. It also finds their consensus."""

from dataclasses import dataclass, replace

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Indices, evenly_spaced
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.tracks import PAIRING, PARTNERS, Tracks
from colinea.engine.pair_choice import divergence_table
from colinea.evidence.folding import folded_pairing, given_pairing
from colinea.evidence.structure_parameters import Folding
from colinea.methods.auto import Auto

_BYTES_PER_BASE = 2 * 8 * Folding.partners  # the track, and a copy


@dataclass(frozen=True, kw_only=True)
class Rna(Auto):
    def tracks_for(self, records: Records) -> Tracks:
        """The base pairs that came with the records, if any."""
        return {name: track for name, track in records.tracks.items() if name == PARTNERS}

    def enrich(self, family: Family, runtime: Runtime) -> Family:
        """Adds pair probabilities: the given pairs, or else those of a few folded sequences."""
        if family.alphabet is not NUCLEOTIDE:
            raise InputError("rna aligns RNA or DNA as it is, and not proteins or codons")
        if PARTNERS in family.tracks:
            pairing = given_pairing(family)
        else:
            pairing = folded_pairing(family, _representatives(family, runtime), runtime)
        return replace(family, tracks={**family.tracks, PAIRING: pairing})

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for `auto`, twice over for the earlier round, and for the pairs."""
        return 2 * super().memory_needed(family, threads) + _BYTES_PER_BASE * len(family.codes)


def _representatives(family: Family, runtime: Runtime) -> Indices:
    """The longest sequence, then each that most lowers the others' distance to a chosen one."""
    if len(family) < 2:
        return np.arange(len(family))
    candidates = evenly_spaced(len(family), Folding.most_candidates)
    sample = family.take(candidates)
    distances = divergence_table(sample, runtime)
    chosen = [int(sample.lengths.argmax())]
    while len(chosen) < Folding.most_sequences:
        nearest = distances[chosen].min(axis=0)
        best = int(np.minimum(distances, nearest).sum(axis=1).argmin())
        is_dear = sample.lengths[[*chosen, best]].sum() > Folding.most_bases
        if nearest.max() <= Folding.near or is_dear:
            break
        chosen.append(best)
    return candidates[chosen]
