"""Square tables of similarity, from 0 to 1."""

from collections.abc import Sequence

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Columns, Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.scoring import Scoring
from colinea.stages.posteriors import Posteriors
from colinea.stages.tallies import tally_optimal

# MUSCLE 3's compressed alphabet (Edgar 2004).
_RESIDUE_GROUPS = ("AGPST", "ILMV", "DENQ", "HKR", "FWY", "C")
_KMER_SIZE = 6
# K-mer size, diagonals, window and gap cost: Clustal W's for Wilbur and Lipman's method.
_PROTEIN_SEARCH, _NUCLEOTIDE_SEARCH = (1, 5, 5, 3), (2, 4, 4, 5)


def _over_shorter_length(counts: Doubles, family: Family) -> Doubles:
    counts /= np.minimum.outer(family.lengths, family.lengths)
    return counts


def lcs_similarity(family: Family, runtime: Runtime) -> Doubles:
    """The longest common subsequence, over the shorter length."""
    letters = len(family.alphabet.letters)
    native = runtime.native_for("similarity")
    lengths = _core.all_lcs_lengths(native, letters, family.codes, family.starts)
    return _over_shorter_length(lengths, family)


def expected_accuracy(family: Family, posteriors: Posteriors, runtime: Runtime) -> Doubles:
    """The expected count of correct matches in a pair's best alignment, over the shorter length."""
    matches = np.diag(family.lengths.astype(np.float64))
    xs, ys = posteriors.pairs.T
    matches[xs, ys] = matches[ys, xs] = _core.expected_matches(runtime.native, posteriors)
    return _over_shorter_length(matches, family)


def percent_identity(
    family: Family, scoring: Scoring, runtime: Runtime, over_shorter: bool = True
) -> Doubles:
    """Identical residues in a pair's best alignment, over the shorter length or its columns."""
    _, matches, identities = tally_optimal(family, scoring, runtime)
    if over_shorter:
        return _over_shorter_length(identities, family)
    shares: Doubles = identities / (np.add.outer(family.lengths, family.lengths) - matches)
    return shares


def _kmers(family: Family, groups: Sequence[str], size: int) -> Columns:
    """The number of the k-mer that starts at each residue, or -1 if it has a letter in no group."""
    digit_of = {letter: digit for digit, group in enumerate(groups) for letter in group}
    digits = np.array([digit_of.get(letter, -1) for letter in family.alphabet.letters], np.int32)
    padded = np.append(digits[family.codes], np.full(size, -1, np.int32))
    ends: Indices = np.repeat(family.starts[1:], family.lengths)
    kmers, is_kmer = np.zeros(len(ends), np.int32), np.arange(len(ends)) + size <= ends
    for offset in range(size):
        digit = padded[offset : offset + len(kmers)]
        kmers = kmers * len(groups) + digit
        is_kmer &= digit >= 0
    kmers[~is_kmer] = -1
    return kmers


def kmer_similarity(family: Family, runtime: Runtime) -> Doubles:
    """Shared k-mers of six letters, over the shorter length. Similar amino acids are one letter."""
    groups = _RESIDUE_GROUPS if family.alphabet is PROTEIN else family.alphabet.definite
    kmers = _kmers(family, groups, _KMER_SIZE)
    shared = _core.all_shared_kmers(runtime.native_for("similarity"), kmers, family.starts)
    return _over_shorter_length(shared, family)


def quick_similarity(family: Family, runtime: Runtime) -> Doubles:
    """Wilbur and Lipman's best chain of shared k-mers, over the shorter length."""
    search = _PROTEIN_SEARCH if family.alphabet is PROTEIN else _NUCLEOTIDE_SEARCH
    kmers = _kmers(family, family.alphabet.definite, search[0])
    scores = _core.all_kmer_chains(runtime.native_for("similarity"), kmers, family.starts, *search)
    return _over_shorter_length(scores, family)
