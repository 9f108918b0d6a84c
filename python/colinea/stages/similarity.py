"""Square tables of similarity, from 0 to 1."""

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.stages.posteriors import Posteriors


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
