"""Families evolved along a random tree, so that the tree and the alignment are known."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import expm

from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.models.scoring import load_matrix

_INDELS_PER_SUBSTITUTION = 0.04
_MEAN_INDEL = 3  # residues


class Simulated(NamedTuple):
    rows: dict[str, str]
    newick: str


class _Sites(NamedTuple):
    keys: np.ndarray  # rising; homologous residues have one key
    letters: np.ndarray
    speeds: np.ndarray  # indices into _SPEEDS


# The means of the quartiles of a gamma distribution of shape 1.
_SPEEDS = np.array([0.137, 0.477, 1.0, 2.386])


@cache
def _rates(alphabet: Alphabet) -> np.ndarray:
    """Exchange rates in proportion to a matrix's odds, scaled to one substitution per unit."""
    matrix = load_matrix("BLOSUM62" if alphabet is PROTEIN else "NUC.4.4")
    codes = list(matrix.encode(alphabet.definite.encode()))
    rates = 2 ** (matrix.scores[np.ix_(codes, codes)] / 2)
    np.fill_diagonal(rates, 0)
    return (rates - np.diag(rates.sum(axis=1))) / rates.sum(axis=1).mean()


def _new_sites(
    count: int, low: float, high: float, letters: int, generator: np.random.Generator
) -> _Sites:
    keys = np.sort(generator.uniform(low, high, count))
    return _Sites(keys, generator.integers(letters, size=count), generator.integers(4, size=count))


def _evolved(
    sites: _Sites, time: float, rates: np.ndarray, generator: np.random.Generator
) -> _Sites:
    steps = np.array([expm(rates * time * speed) for speed in _SPEEDS]).cumsum(axis=2)
    draws = generator.random((len(sites.keys), 1))
    sites = sites._replace(letters=(steps[sites.speeds, sites.letters, :-1] < draws).sum(axis=1))
    for _ in range(generator.poisson(_INDELS_PER_SUBSTITUTION * time * len(sites.keys))):
        at, size = generator.integers(1, len(sites.keys)), generator.geometric(1 / _MEAN_INDEL)
        if generator.random() < 0.5:
            sites = _Sites(*(np.delete(each, np.s_[at : at + size]) for each in sites))
        else:
            # A narrow range of keys keeps other lineages' insertions from interleaving.
            low = generator.uniform(sites.keys[at - 1], sites.keys[at])
            inserted = _new_sites(
                size, low, low + (sites.keys[at] - low) / 100, len(rates), generator
            )
            sites = _Sites(*(np.insert(a, at, b) for a, b in zip(sites, inserted, strict=True)))
    return sites


def simulate(
    count: int, length: int, mean_branch: float, seed: int, alphabet: Alphabet = PROTEIN
) -> Simulated:
    """A Yule topology. Branch lengths, in substitutions per site, are exponential."""
    generator, rates = np.random.default_rng(seed), _rates(alphabet)
    leaves: dict[str, _Sites] = {}

    def grow(sites: _Sites, size: int) -> str:
        if size == 1:
            leaves[name := f"taxon{len(leaves) + 1}"] = sites
            return name
        left = int(generator.integers(1, size))
        branches = []
        for part in (left, size - left):
            time = generator.exponential(mean_branch)
            branches.append(f"{grow(_evolved(sites, time, rates, generator), part)}:{time:.4f}")
        return f"({','.join(branches)})"

    newick = grow(_new_sites(length, 0, 1, len(rates), generator), count) + ";"
    keys = np.unique(np.concatenate([sites.keys for sites in leaves.values()]))
    rows, letters = {}, np.frombuffer(alphabet.definite.encode(), np.uint8)
    for name in generator.permutation(list(leaves)).tolist():
        row, sites = np.full(len(keys), ord("-"), np.uint8), leaves[name]
        row[np.searchsorted(keys, sites.keys)] = letters[sites.letters]
        rows[name] = row.tobytes().decode()
    return Simulated(rows, newick)
