"""References made by a stronger model, from sequences that have none."""

import numpy as np

from colinea.data.arrays import Floats, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.context import ContextModel
from colinea.stages.consistency import best_merge
from colinea.stages.posteriors import THRESHOLD, all_pairs, run_automaton
from colinea.training.references import GAP, Reference

_SURE = 0.6  # the posterior from which a match is core
_FEWEST_SURE = 30
_NEIGHBOURS = 24
_MOST_IDENTICAL = 0.6  # closer pairs teach little


def _likely_relatives(means: Floats, generator: np.random.Generator, each: int) -> Indices:
    """Pairs whose mean descriptions point the same way: `each` of every sequence's nearest."""
    centred = (means - means.mean(axis=0)) / means.std(axis=0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    pairs = []
    for x, direction in enumerate(directions):
        nearest = np.argsort(-(directions @ direction), kind="stable")[1 : _NEIGHBOURS + 1]
        pairs += [sorted((x, y)) for y in generator.permutation(nearest)[:each]]
    return np.unique(pairs, axis=0)


def _label(
    pair: Family, descriptions: Floats, teacher: ContextModel, group: str
) -> Reference | None:
    runtime = Runtime()
    automaton = teacher.automaton_of(descriptions, pair.starts)
    cells = run_automaton(pair, automaton, all_pairs(2), THRESHOLD, runtime)[0].cells(0)
    sure = cells[cells["value"] > _SURE]
    is_identical = pair[0][sure["row"]] == pair[1][sure["column"]]
    if len(sure) < _FEWEST_SURE or is_identical.mean() > _MOST_IDENTICAL:
        return None
    merge = best_merge(cells, len(pair[0]), len(pair[1]), runtime)
    codes, is_core = np.full((2, merge.width), GAP, np.int8), np.zeros((2, merge.width), np.bool_)
    codes[0, merge.first], codes[1, merge.second] = pair[0], pair[1]
    is_core[0, merge.first[sure["row"]]] = is_core[1, merge.second[sure["column"]]] = True
    return Reference(codes, is_core, group)


def teach(
    family: Family, teacher: ContextModel, runtime: Runtime, seed: int, each: int = 4
) -> list[Reference]:
    """Aligns likely relatives with the teacher, and keeps the pairs that it is sure of."""
    described = np.split(teacher.describe(family, runtime), family.starts[1:-1])
    means = np.array([rows.mean(axis=0) for rows in described])
    pairs = _likely_relatives(means, np.random.default_rng(seed), each)
    references = []
    for done, (x, y) in enumerate(pairs.tolist(), 1):
        pair = Family.of_codes(family.alphabet, [family[x].tobytes(), family[y].tobytes()])
        if reference := _label(
            pair, np.vstack([described[x], described[y]]), teacher, f"taught {x}"
        ):
            references.append(reference)
        runtime.report("labelling", done, len(pairs))
    return references
