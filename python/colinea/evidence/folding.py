"""The pairing track: from given structures, or from ViennaRNA's partition function."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Doubles, Floats, Indices
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tracks import PARTNERS, count_known
from colinea.evidence.structure_parameters import Folding


def given_pairing(family: Family) -> Floats:
    """The given base pairs as certain ones. A sequence with none is not known."""
    partners = family.tracks[PARTNERS]
    is_given = (count_known(partners, family.starts) > 0).repeat(family.lengths)
    return np.column_stack([partners, is_given]).astype(np.float32)[:, None]


def folded_pairing(family: Family, chosen: Indices, runtime: Runtime) -> Floats:
    """Folds the chosen sequences, and keeps the likeliest partners of each of their bases."""
    track = np.zeros((len(family.codes), Folding.partners, 2), np.float32)
    letters = np.full(256, ord("N"), np.uint8)
    letters[:4] = list(b"ACGU")
    for done, row in enumerate(chosen.tolist()):
        runtime.report("folding", done, len(chosen))
        own = track[family.starts[row] : family.starts[row + 1]]
        own[:, 0, 1] = 1  # with no offset, until a partner takes its place
        first, last, probabilities = pair_probabilities(letters[family[row]].tobytes().decode())
        bases, partners = np.concatenate([first, last]), np.concatenate([last, first])
        # Rounding hides the last bits, in which builds of ViennaRNA differ.
        probabilities = np.tile(probabilities, 2).round(3)
        order = np.lexsort((partners, -probabilities, bases))
        ranks = np.arange(len(order)) - np.searchsorted(bases[order], bases[order])
        kept, ranks = order[ranks < Folding.partners], ranks[ranks < Folding.partners]
        own[bases[kept], ranks] = np.column_stack([partners - bases, probabilities])[kept]
    return track


def vienna() -> Any:
    """The ViennaRNA package, or an error that says how to get it."""
    try:
        import RNA
    except ImportError:
        raise OptionError(
            'rna needs ViennaRNA, or structures in the input; in a clone, pip install ".[rna]"'
        ) from None
    return RNA


def pair_probabilities(sequence: str) -> tuple[Indices, Indices, Doubles]:
    """McCaskill's probability of each likely pair. A long sequence is folded in windows."""
    rna = vienna()
    if len(sequence) > Folding.longest_whole:
        found = rna.pfl_fold(sequence, Folding.window, Folding.span, Folding.least_probability)
    else:
        model = rna.md()
        model.noLP, model.betaScale = 1, Folding.temperature
        compound = rna.fold_compound(sequence, model)
        compound.pf()
        found = compound.plist_from_probs(Folding.least_probability)
    pairs: NDArray[np.float64] = np.array([(p.i, p.j, p.p) for p in found]).reshape(-1, 3)
    first, last = pairs[:, :2].astype(np.int64).T - 1
    return first, last, pairs[:, 2]
