from collections import Counter
from itertools import combinations

import pytest

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.series import pair_scoring
from colinea.stages.similarity import kmer_similarity, percent_identity, quick_similarity
from simulate import AMINO_ACIDS, BASES, family

GROUP_OF = {a: g for g in ("AGPST", "ILMV", "DENQ", "HKR", "FWY", "C") for a in g}


def plain_kmers(x, y):
    def words(text):
        pieces = (text[k : k + 6] for k in range(len(text) - 5))
        return Counter(tuple(map(GROUP_OF.get, piece)) for piece in pieces if "X" not in piece)

    return (words(x) & words(y)).total()


def plain_wilbur_lipman(x, y, size, top, window, gap):
    hits = [
        (i, j)
        for i in range(len(x) - size + 1)
        for j in range(len(y) - size + 1)
        if x[i : i + size] == y[j : j + size]
    ]
    counts = Counter(j - i for i, j in hits)
    best = sorted(counts, key=lambda diagonal: (-counts[diagonal], diagonal))[:top]
    chains = {}
    for i, j in hits:
        if any(abs(j - i - diagonal) <= window for diagonal in best):
            options = [size]
            for (a, b), score in chains.items():
                if j - i == b - a:
                    options.append(score + min(size, i - a))
                elif a + size <= i and b + size <= j:
                    options.append(score + size - gap)
            chains[i, j] = max(options)
    return max(chains.values(), default=0)


def assert_pairs(table, sequences, count):
    assert (table == table.T).all()
    for (a, x), (b, y) in combinations(enumerate(sequences), 2):
        assert table[a, b] == pytest.approx(count(x, y) / min(len(x), len(y)))


def test_kmers_count_the_smaller_of_each_words_counts():
    sequences = [*family(4, 80, change=0.15), "MKV", "AGAGAGAGAG", "SSSSSSSSXSSSSSS"]
    table = kmer_similarity(Family.of_text(PROTEIN, sequences), Runtime())
    assert_pairs(table, sequences, plain_kmers)
    assert table[5, 6] == 0.4


@pytest.mark.parametrize(
    ("alphabet", "letters", "search"),
    [(PROTEIN, AMINO_ACIDS, (1, 5, 5, 3)), (NUCLEOTIDE, BASES, (2, 4, 4, 5))],
)
def test_quick_chains_words_on_the_best_diagonals(alphabet, letters, search):
    sequences = [*family(5, 70, change=0.3, indel=0.08, letters=letters), "A"]
    table = quick_similarity(Family.of_text(alphabet, sequences), Runtime())
    assert_pairs(table, sequences, lambda x, y: plain_wilbur_lipman(x, y, *search))


def test_both_kinds_of_identity(runtime):
    # WWCCHHYYFF against WWCC--YYFM: 7 identities in 10 columns.
    pair = Family.of_text(PROTEIN, ["WWCCHHYYFF", "WWCCYYFM"])
    scoring = pair_scoring(PROTEIN)
    assert percent_identity(pair, scoring, runtime).tolist() == [[1, 7 / 8], [7 / 8, 1]]
    assert percent_identity(pair, scoring, runtime, False).tolist() == [[1, 0.7], [0.7, 1]]
