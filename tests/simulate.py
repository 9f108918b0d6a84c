"""Seeded sequences and families for tests."""

import random

AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"
BASES = "ACGT"


def random_sequence(length, seed=0, letters=AMINO_ACIDS):
    return "".join(random.Random(seed).choices(letters, k=length))


def mutate(sequence, seed=0, change=0.2, indel=0.03, letters=AMINO_ACIDS):
    return true_alignment(1, seed=seed, change=change, indel=indel, letters=letters, root=sequence)[
        0
    ].replace("-", "")


def true_alignment(
    count, length=60, seed=0, change=0.2, indel=0.03, letters=AMINO_ACIDS, root=None
):
    """Gapped rows that descend, each on its own, from one root. Rates are per residue."""
    generator = random.Random(seed)
    root = root or random_sequence(length, f"root {seed}", letters)
    rows = [[] for _ in range(count)]
    deleting = [0] * count
    for residue in root:
        for k, row in enumerate(rows):
            if generator.random() < indel / 2:
                deleting[k] = generator.randint(1, 4)
            kept = generator.choice(letters) if generator.random() < change else residue
            row.append("-" if deleting[k] else kept)
            deleting[k] = max(0, deleting[k] - 1)
        for row in rows:
            if generator.random() < indel / 2:
                inserted = "".join(generator.choices(letters, k=generator.randint(1, 4)))
                for other in rows:
                    other.append(inserted if other is row else "-" * len(inserted))
    return ["".join(row) for row in rows]


def family(count, length=60, seed=0, **rates):
    return [row.replace("-", "") for row in true_alignment(count, length, seed, **rates)]


def reverse_complement(sequence):
    return sequence[::-1].translate(str.maketrans("ACGT", "TGCA"))


def fasta(sequences):
    return "".join(f">seq{k}\n{sequence}\n" for k, sequence in enumerate(sequences, 1))
