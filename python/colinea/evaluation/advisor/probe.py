"""Features beyond the paper's, from a cheap look at how well a few sequences align."""

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evaluation.sampling import evenly_spaced
from colinea.methods.base import Method
from colinea.methods.fast import Fast
from colinea.methods.strategy import Strategy
from colinea.models.published import PartitionFunction
from colinea.stages.posteriors import compute_posteriors
from colinea.stages.similarity import lcs_similarity

_MOST_SURVEYED = 32  # sequences compared by their longest common subsequence
_MOST_PROBED = 8  # of those, compared by their posteriors
_LONGEST = 1500  # residues; of a longer sequence only the start is looked at
_CONFIDENT = 0.8
_QUICK_METHODS = {"fast": Fast(), "F.NJ.P": Strategy()}


def _part(family: Family, members: Indices) -> Family:
    return Family.of_codes(
        family.alphabet, [family[k][:_LONGEST].tobytes() for k in members.tolist()]
    )


def _medoids(similarity: Doubles) -> tuple[Indices, Doubles]:
    """Greedily, those that bring all closest to one; and the share that each is nearest to."""
    nearest, chosen = np.zeros(len(similarity)), set()
    for _ in range(_MOST_PROBED):
        best = int(np.maximum(similarity, nearest).sum(axis=1).argmax())
        chosen.add(best)
        nearest = np.maximum(nearest, similarity[best])
    medoids = np.array(sorted(chosen))
    members = np.bincount(similarity[:, medoids].argmax(axis=1), minlength=len(medoids))
    return medoids, members / len(similarity)


def probe_features(family: Family, runtime: Runtime) -> dict[str, float]:
    """Computes features from aligning a sample of the family.

    It needs at least two distinct sequences, sorted by length.
    """
    surveyed = _part(family, evenly_spaced(len(family), _MOST_SURVEYED))
    lengths, count = surveyed.lengths, len(surveyed)
    ratios = np.minimum.outer(lengths, lengths) / np.maximum.outer(lengths, lengths)
    similarity = lcs_similarity(surveyed, runtime) * np.sqrt(ratios)
    medoids, shares = _medoids(similarity)
    if len(medoids) < 2:
        medoids, shares = np.arange(2), np.array([1.0, 1e-9])
    probed = _part(surveyed, medoids)
    posteriors = compute_posteriors(probed, PartitionFunction(), runtime)
    xs, ys = posteriors.pairs.T
    cells = [posteriors.cells(pair) for pair in range(len(xs))]
    values = [each["value"] for each in cells]
    squares = np.array([(each**2).sum() for each in values])
    matches = _core.expected_matches(runtime.native, posteriors)
    mass = np.array([each.sum() for each in values]) + 1e-3
    confident = np.array([np.count_nonzero(each > _CONFIDENT) for each in values])
    shorter = np.minimum(probed.lengths[xs], probed.lengths[ys])
    weights, all_pairs = shares[xs] * shares[ys], (1 - 1 / count) / 2

    def over_family(scores: Doubles) -> float:
        """The mean over all pairs, where two sequences with one medoid score 1."""
        return float(1 - ((1 - scores) * weights).sum() / all_pairs)

    def agreement(method: Method) -> float:
        """The share of the squared posteriors that the method aligns."""
        rows = method.align(probed, runtime).layout
        aligned = [
            (each["value"][rows[x][each["row"]] == rows[y][each["column"]]] ** 2).sum()
            for x, y, each in zip(xs.tolist(), ys.tolist(), cells, strict=True)
        ]
        return over_family(np.array(aligned) / (squares + 1e-9))

    def by_best_path(scores: Doubles) -> Doubles:
        """A chain of close relatives can join two distant ones: its weakest link counts."""
        table = np.zeros((len(probed), len(probed)))
        table[xs, ys] = table[ys, xs] = scores
        for via in range(len(probed)):
            table = np.maximum(table, np.minimum.outer(table[via], table[via]))
        widest: Doubles = table[xs, ys]
        return widest

    pairs = np.triu_indices(count, 1)
    return {
        "shortest length": float(np.log(family.lengths.min())),
        "length ratio": float(ratios[pairs].mean()),
        "common subsequence": float(similarity[pairs].mean()),
        "expected accuracy": over_family(matches / shorter),
        "certainty": over_family(matches / mass),
        "sharpness": over_family(squares / mass),
        **{f"agreement with {name}": agreement(method) for name, method in _QUICK_METHODS.items()},
        "confident share": over_family(confident / shorter),
        "confident share by path": over_family(by_best_path(confident / shorter)),
        "confident residues": float(np.average(np.log(confident + 5), weights=weights)),
    }
