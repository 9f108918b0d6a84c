"""Seeded families of coding DNA."""

import random

from Bio.Data.CodonTable import standard_dna_table

from simulate import AMINO_ACIDS, family

_CODONS = {
    letter: [codon for codon, own in standard_dna_table.forward_table.items() if own == letter]
    for letter in AMINO_ACIDS
}


def coding_family(count, length, seed=0, **rates):
    generator = random.Random(seed)
    return [
        "".join(generator.choice(_CODONS[letter]) for letter in protein)
        for protein in family(count, length, seed, **rates)
    ]
