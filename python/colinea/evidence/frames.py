"""Finding the reading frames of DNA with no annotation, on both strands.

Frames are an array with a row for each base and a column for each strand: the probability that the
base is the middle of a codon that is read.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Codes, Doubles, Floats, evenly_spaced
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.genetic_codes import codon_letters, codon_numbers, other_strand
from colinea.models.tables import read_table

_UNKNOWN_CODON = 124


def centred_codons(family: Family) -> Codes:
    """For each base and strand, the number of the codon that has the base in its middle."""
    bases = np.pad(family.codes, 1)
    other = other_strand(bases)[::-1]
    forward = codon_numbers(bases[:-2], bases[1:-1], bases[2:])
    codons = np.column_stack([forward, codon_numbers(other[2:], other[1:-1], other[:-2])])
    is_filled = family.lengths > 0
    codons[family.starts[:-1][is_filled]] = _UNKNOWN_CODON
    codons[family.starts[1:][is_filled] - 1] = _UNKNOWN_CODON
    return codons


@cache
def _background() -> dict[int, float]:
    shares = np.ravel(read_table("background.txt")).tolist()
    return dict(zip(PROTEIN.definite.encode(), shares, strict=True))


@cache
def _selection(code: int | str) -> Doubles:
    """How much commoner each codon is in genes than by chance; 0 for an ambiguous one."""
    letters = codon_letters(code)
    odds = {key: 64 * share / letters.count(key) for key, share in _background().items()}
    odds = {key: value**Frames.usage_power for key, value in odds.items()}
    odds[ord("*")] = Frames.stop_odds
    return np.array([odds.get(letter, 0) for letter in letters])


def codon_odds(codons: Codes, code: int | str) -> Floats:
    """The odds that each codon is read. They average 1, so no composition looks like a gene."""
    selection, odds = _selection(code), np.empty(codons.shape, np.float32)
    is_known = selection > 0
    for strand, own in enumerate(codons.T):
        counts = (np.bincount(own, minlength=len(selection)) + 1) * is_known
        mean = (counts * selection).sum() / counts.sum()
        odds[:, strand] = np.where(is_known, selection / mean, 1)[own]
    return odds


class GeneFinder(NamedTuple):
    """How one family's frames are found."""

    code: int | str  # genetic
    entry: float  # the probability, for each base, of entering one given frame

    def frames(self, family: Family, runtime: Runtime) -> Floats:
        """The frames of each sequence."""
        odds = codon_odds(centred_codons(family), self.code)
        changes = self.entry, Frames.leave, Frames.shift
        return _core.frame_posteriors(runtime.native, odds, family.starts, *changes)[0]


def gene_finder(family: Family, runtime: Runtime) -> GeneFinder | None:
    """Tells by a sample whether a family codes, and in which common code. None if it does not."""
    length = len(family.codes) / len(family)
    if length < Frames.shortest:
        return None
    chosen = evenly_spaced(len(family), Frames.most_sampled)
    sample = family.take(chosen).middles(Frames.longest_sampled)
    codons, gains = centred_codons(sample), {}
    for code, cost in Frames.code_costs:
        odds, changes = codon_odds(codons, code), Frames.sampled_changes
        _, bits = _core.frame_posteriors(runtime.native, odds, sample.starts, *changes)
        gains[code] = round(float(bits.mean()), 3) - cost
    best = max(gains, key=gains.__getitem__)
    if gains[best] < Frames.least_bits:
        return None
    return GeneFinder(best, float(np.clip(Frames.entries / length, *Frames.entry_limits)))
