"""Seeded families of the kinds that people bring, each as the gapped rows of its true alignment."""

import random
from itertools import pairwise

from simulate import AMINO_ACIDS, BASES


def text(generator, length, letters):
    return "".join(generator.choices(letters, k=length))


def without(row, *spans, filler="-"):
    for start, end in spans:
        row = row[:start] + filler * (end - start) + row[end:]
    return row


def only(row, start, end):
    return without(row, (0, start), (end, len(row)))


def gene_and_cdna(generator):
    gene = cdna = text(generator, generator.randint(60, 300), BASES)
    for _ in range(generator.randint(1, 4)):
        intron = text(generator, int(70 * 285 ** generator.random()), BASES)  # up to 20 kb
        exon = text(generator, generator.randint(60, 300), BASES)
        gene, cdna = gene + intron + exon, cdna + "-" * len(intron) + exon
    return [gene, cdna]


def long_deletion(generator):
    before, after = generator.randint(60, 300), generator.randint(60, 300)
    whole = text(generator, before + generator.randint(100, 6000) + after, BASES)
    return [whole, without(whole, (before, len(whole) - after))]


def isoforms(generator):
    ends = [0]
    for _ in range(generator.randint(5, 14)):
        ends.append(ends[-1] + generator.randint(25, 90))
    exons = list(pairwise(ends))
    whole = text(generator, ends[-1], AMINO_ACIDS)
    skipped = (
        generator.sample(exons, generator.randint(1, 3)) for _ in range(generator.randint(2, 7))
    )
    return [whole, *(without(whole, *spans) for spans in skipped)]


def unknown_runs(generator):
    letters, unknown = generator.choice([(BASES, "N"), (AMINO_ACIDS, "X")])
    whole = text(generator, generator.randint(400, 900), letters)
    starts = (generator.randrange(20, len(whole) - 140) for _ in range(generator.randint(2, 6)))
    spans = [(start, start + generator.randint(20, 120)) for start in starts]
    return [whole, *(without(whole, span, filler=unknown) for span in spans)]


def near_copies(generator):
    """Each lacks a few residues, in places that do not touch."""
    whole = text(generator, generator.randint(300, 700), generator.choice([BASES, AMINO_ACIDS]))
    starts = generator.sample(range(30, len(whole) - 40, 20), generator.randint(3, 10))
    return [whole, *(without(whole, (at, at + generator.choice([1, 3, 6]))) for at in starts)]


def pieces(generator, count, whole_lengths, lengths, letters=BASES):
    whole, rows = text(generator, generator.randint(*whole_lengths), letters), []
    for _ in range(count):
        length = generator.randint(*lengths)
        start = generator.randint(0, len(whole) - length)
        rows.append(only(whole, start, start + length))
    return [whole, *rows]


def reads(generator, count):
    return pieces(generator, count, (1000, 5000), (75, 300))


def primers(generator, count):
    return pieces(generator, count, (1000, 9000), (18, 30))


def peptides(generator, count):
    return pieces(generator, count, (200, 900), (8, 25), AMINO_ACIDS)


def amplicons(generator, count):
    """Of two or three regions, each with a few bases more or less at its ends."""
    whole = text(generator, 1500, BASES)
    regions = [(start, start + 300) for start in generator.sample(range(20, 1150, 50), 3)]
    spans = (generator.choice(regions) for _ in range(count))
    return [
        whole,
        *(
            only(whole, a - generator.randint(0, 15), b + generator.randint(0, 15))
            for a, b in spans
        ),
    ]


def tiles(generator, count):
    """Overlapping pieces, and no sequence that spans them."""
    length = generator.randint(150, 700)
    step = generator.randint(length // 5, length - 40) if count < 100 else 10
    whole = text(generator, step * (count - 1) + length, BASES)
    return [only(whole, k * step, k * step + length) for k in range(count)]


def with_substitutions(rows, generator, rate):
    letters = sorted(set(rows[0]) - set("-X") - ({"N"} if set(rows[0]) <= set("ACGTN-") else set()))

    def changed(letter):
        return (
            generator.choice(letters) if letter in letters and generator.random() < rate else letter
        )

    return ["".join(map(changed, row)) for row in rows]


def make(kind, seed, *arguments):
    generator = random.Random(f"{kind.__name__} {seed}")
    rows = kind(generator, *arguments)
    generator.shuffle(rows)
    return rows


def is_exact(alignment, rows):
    """Whether no column has two letters, and no row has a gap more than the true one has."""

    def gaps(row):
        return len(row.strip("-").replace("-", " ").split())

    unknown = "X" if alignment.type == "protein" else "N"
    columns = (set(column) - {"-", unknown} for column in zip(*alignment.rows, strict=True))
    return (
        all(len(letters) <= 1 for letters in columns)
        and alignment.width <= len(rows[0])
        and all(gaps(found) <= gaps(true) for found, true in zip(alignment.rows, rows, strict=True))
    )
