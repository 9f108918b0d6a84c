"""How well a pair model aligns pairs that it was not fitted to."""

from dataclasses import replace

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.language import source_of
from colinea.models.automaton import PairModel
from colinea.models.context import ContextModel
from colinea.models.published import PairHmm
from colinea.stages.consistency import best_merge
from colinea.stages.posteriors import compute_posteriors
from colinea.training.examples import Example, ExampleSource
from colinea.training.recipes import UNCHANGED, Recipe
from colinea.training.references import Reference

_PAIRS = 500


def validate(
    model: ContextModel, references: list[Reference], recipe: Recipe, runtime: Runtime
) -> dict[str, dict[str, float]]:
    """The accuracy of the model and of the published pair-HMM, on plain and on augmented pairs."""
    alphabet = model.alphabet
    report = {}
    for kind, chances in (("plain", UNCHANGED), ("augmented", replace(recipe, mutation=0))):
        source = ExampleSource(references, alphabet, chances, recipe.seed)
        examples = [source.draw() for _ in range(_PAIRS)]
        report[kind] = {
            "trained": pair_accuracy(Evidence((source_of(model),)), examples, alphabet, runtime),
            "published": pair_accuracy(PairHmm(), examples, alphabet, runtime),
        }
    return report


def pair_accuracy(
    model: PairModel, examples: list[Example], alphabet: Alphabet, runtime: Runtime
) -> float:
    """The mean share of a pair's core matches that its best alignment has."""
    shares = []
    for (x, y), partners, _ in examples:
        family = Family.of_codes(alphabet, [x.tobytes(), y.tobytes()])
        posteriors = compute_posteriors(family, model, runtime)
        merge = best_merge(posteriors.cells(0), len(x), len(y), runtime)
        is_core = partners >= 0
        shares.append(np.mean(merge.first[is_core] == merge.second[partners[is_core]]))
    return float(np.mean(shares))
