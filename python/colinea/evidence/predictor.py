"""Whether a family's residues depend on their neighbours, as those of natural sequences do.

In simulated, shuffled or designed sequences they may not, and a context model then only adds noise.
"""

from functools import cache
from pathlib import Path

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.arrays import Codes, Floats, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models import context

_MOST_SEQUENCES, _MOST_RESIDUES = 6, {PROTEIN: 400, NUCLEOTIDE: 3000}  # judged, and of each
_NATURAL_GAIN = 0.024  # nats for each base of a gene, from its context
_INDEPENDENT_SEQUENCES = 2  # relatives share their letters, so they count as at most this many


@cache
def _weights() -> dict[str, Floats]:
    record = np.load(Path(context.__file__).parent / "weights" / "predictor.npy")
    names = "window", "window_bias", "output", "bias", "background"
    weights = {name: record[name].astype(np.float32) for name in names}
    # The kernel takes outputs in sixteens.
    weights["output"] = np.pad(weights["output"], ((0, 0), (0, 12)))[None]
    return weights | {"bias": np.pad(weights["bias"], (0, 12))}


def context_log_odds(family: Family, runtime: Runtime) -> float:
    """The log odds, in nats, that the residues depend on their neighbours, by a sample of them."""
    longest = _MOST_RESIDUES[family.alphabet]
    chosen = range(0, len(family), -(-len(family) // _MOST_SEQUENCES))
    middles = [family[k][max(family.lengths[k] - longest, 0) // 2 :][:longest] for k in chosen]
    if family.alphabet is not PROTEIN:
        return round(float(np.mean([_markov_gain(each) for each in middles])), 3)
    sample = Family.of_codes(family.alphabet, [each.tobytes() for each in middles])
    # Each dependence between two residues is seen from both, so is counted twice.
    gain = _prediction_gain(sample, runtime) / 2
    return round(gain * min(_INDEPENDENT_SEQUENCES / len(sample), 1), 3)


def _prediction_gain(sample: Family, runtime: Runtime) -> float:
    """By how many nats a network predicts amino acids better than fixed frequencies do."""
    weights = _weights()
    letters = context.letter_inputs(PROTEIN)[sample.codes]
    hidden = np.tile(weights["window_bias"], (len(letters), 1))
    _core.convolve(runtime.native, weights["window"], 1, letters, sample.starts, hidden)
    logits = np.tile(weights["bias"], (len(letters), 1))
    _core.convolve(runtime.native, weights["output"], 1, hidden, sample.starts, logits)
    logits = logits[:, : len(PROTEIN.definite)]
    logits = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    known = letters[:, :-1]
    guesses = (known * weights["background"]).sum(), -np.log(len(PROTEIN.definite)) * known.sum()
    return float((logits * known).sum() - max(guesses))


def _markov_gain(codes: Codes) -> float:
    """What the two bases before each one and its codon position tell of it, less half the usual."""
    bases = codes[codes < 4].astype(np.int64)
    before, phases = 4 * bases[:-2] + bases[1:-1], np.arange(len(bases)) % 3
    gain = _information(before, 16, bases[2:]) + _information(phases, 3, bases)
    return gain - _NATURAL_GAIN / 2 * len(bases)


def _information(contexts: Indices, kinds: int, bases: Indices) -> float:
    """The summed mutual information in nats, less what chance gives."""
    counts = np.bincount(4 * contexts + bases, minlength=4 * kinds).reshape(kinds, 4) + 1e-9
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    degrees_of_freedom = 3 * (kinds - 1)
    return float((counts * np.log(counts / expected)).sum()) - degrees_of_freedom / 2
