"""How well a pair model aligns pairs that it was not fitted to."""

from collections.abc import Callable

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.automaton import Automaton
from colinea.stages.consistency import best_merge
from colinea.stages.posteriors import THRESHOLD, all_pairs, run_automaton
from colinea.training.examples import Example


def pair_accuracy(
    automaton_of: Callable[[Family], Automaton],
    examples: list[Example],
    alphabet: Alphabet,
    runtime: Runtime,
) -> float:
    """The mean share of a pair's core matches that its best alignment has."""
    shares = []
    for (x, y), partners, _ in examples:
        family = Family.of_codes(alphabet, [x.tobytes(), y.tobytes()])
        posteriors, _ = run_automaton(
            family, automaton_of(family), all_pairs(2), THRESHOLD, runtime
        )
        merge = best_merge(posteriors.cells(0), len(x), len(y), runtime)
        is_core = partners >= 0
        shares.append(np.mean(merge.first[is_core] == merge.second[partners[is_core]]))
    return float(np.mean(shares))
