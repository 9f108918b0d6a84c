import numpy as np
import pytest

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.comparisons import Comparer
from colinea.engine.model_choice import Level, PairModels, choose_models
from colinea.stages.posteriors import all_pairs
from colinea.stages.similarity import expected_accuracy
from simulate import BASES, family


@pytest.mark.parametrize("seed", range(4))
def test_tiles_find_the_posteriors_of_the_whole_matrix(seed):
    genes = Family.of_text(NUCLEOTIDE, family(3, 2000, seed, change=0.1, letters=BASES))
    evidence = choose_models(genes, Runtime()).levels[2].evidence

    def accuracies(side):
        models = PairModels((Level(0, evidence, side),))
        found = Comparer(genes, all_pairs(3), models, Runtime()).compare(0.02)
        return expected_accuracy(genes, found.posteriors, Runtime())

    np.testing.assert_allclose(accuracies(256), accuracies(2500), atol=0.002)
