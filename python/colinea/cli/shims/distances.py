"""Distances between unaligned sequences, each as one of the programs defines it."""

from collections.abc import Callable

import numpy as np

from colinea.cli.shims.call import type_of
from colinea.cli.shims.flags import Call
from colinea.data.arrays import Doubles
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import alphabet_of
from colinea.pipeline.distances import require_room_for_distances
from colinea.pipeline.duplicates import encode_all, select_all
from colinea.stages.similarity import kmer_similarity, lcs_similarity, quick_similarity


def _similarities(
    call: Call, records: Records, measure: Callable[[Family, Runtime], Doubles]
) -> Doubles:
    """Compares every two records. One without residues has a similarity of 0 to all."""
    require_room_for_distances(records)
    family = select_all(encode_all(records, alphabet_of(type_of(call, records)))).family
    table = np.zeros((len(records), len(records)))
    if len(family):
        present = np.flatnonzero(records.lengths)
        table[np.ix_(present, present)] = measure(family, Runtime.using(call.threads))
    return table


def _shorter_lengths(records: Records) -> Doubles:
    return np.minimum.outer(records.lengths, records.lengths).astype(np.float64)


def ktuple_distances(call: Call, records: Records) -> Doubles:
    """Clustal Omega's: 1, less Wilbur and Lipman's k-tuple score over the shorter length."""
    distances = 1 - _similarities(call, records, quick_similarity)
    np.fill_diagonal(distances, 0)
    return distances


def famsa_identities(call: Call, records: Records) -> Doubles:
    """FAMSA's: the longest common subsequence, over the shorter length."""
    return _similarities(call, records, lcs_similarity)


def famsa_distances(call: Call, records: Records) -> Doubles:
    """FAMSA's: the residues outside the longest common subsequence, over its length."""
    common = np.rint(famsa_identities(call, records) * _shorter_lengths(records))
    indels = np.add.outer(records.lengths, records.lengths) - 2 * common
    distances: Doubles = indels / np.maximum(common, 1)
    return distances


def mafft_distances(call: Call, records: Records) -> Doubles:
    """MAFFT's 6-mer distance, from 0 to about 2, with its correction for the lengths."""
    shorter = _shorter_lengths(records)
    longer = np.maximum.outer(records.lengths, records.lengths).clip(1)
    shared = _similarities(call, records, kmer_similarity) * shorter
    own = shared.diagonal()
    unshared = 1 - shared / np.minimum.outer(own, own).clip(1)
    # Long sequences share 6-mers by chance, and the sooner for a smaller alphabet.
    chance_length = 10_000 if type_of(call, records) == "protein" else 2_500
    expected = 0.1 * shorter / longer + chance_length / (longer + chance_length) + 0.01
    distances: Doubles = 2 * unshared / expected
    np.fill_diagonal(distances, 0)
    return distances
