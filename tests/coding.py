"""Seeded genes for tests."""

import random
from functools import cache

from Bio.Data import CodonTable

from colinea.models.tables import read_table
from simulate import AMINO_ACIDS, true_alignment

# Each amino acid about as often as in nature.
NATURAL = "".join(
    letter * round(200 * share)
    for letter, (share,) in zip(AMINO_ACIDS, read_table("background.txt"), strict=True)
)


@cache
def _synonyms(code):
    table = CodonTable.unambiguous_dna_by_id[code].forward_table
    return {a: [c for c in table if table[c] == a] for a in AMINO_ACIDS} | {"-": ["---"]}


def coding(protein, code=1, seed=0):
    """Spells a protein, or a gapped row, with random codons."""
    generator = random.Random(seed)
    return "".join(generator.choice(_synonyms(code)[letter]) for letter in protein)


def true_codons(count, length, code=1, seed=0, **rates):
    """Gapped rows of genes that share their amino acids, but not their choice of codons."""
    rows = true_alignment(count, length, seed, letters=NATURAL, **rates)
    return [coding(row, code, f"{seed} {k}") for k, row in enumerate(rows)]


def bare(rows):
    return [row.replace("-", "") for row in rows]


def mismatches(first, second):
    return sum(a != b and "-" not in (a, b) for a, b in zip(first, second, strict=True))
