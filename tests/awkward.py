"""Seeded families of the shapes that break aligners."""

from simulate import AMINO_ACIDS, BASES, reverse_complement

# For each type: its definite letters, and the odd ones.
LETTERS = {
    "protein": (AMINO_ACIDS, "XBZJUO*?"),
    "dna": (BASES, "NRYKMSWBDHV"),
    "rna": ("ACGU", "NRY"),
}
# Vectors, stripes and words of bits end at these lengths.
_BORDERS = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 96, 127, 128, 129]


def _text(generator, letters, length):
    return "".join(generator.choices(letters, k=length))


def _root(generator, letters, length):
    """Random, of low complexity, or a tandem repeat."""
    shape = generator.random()
    if shape < 0.6:
        return _text(generator, letters, length)
    if shape < 0.75:
        return _text(generator, _text(generator, letters, 2), length)
    return (_text(generator, letters, generator.choice([1, 2, 3, 7, 30])) * length)[:length]


def _descendant(generator, parent, kind):
    letters, odd = LETTERS[kind]
    start, end = sorted(generator.choices(range(len(parent) + 1), k=2))
    before, middle, after = parent[:start], parent[start:end], parent[end:]
    match generator.randrange(20):
        case 0:
            return ""
        case 1:
            return generator.choice(letters + odd)
        case 2:
            return parent
        case 3:
            return before + middle.swapcase() + after
        case 4 | 5:
            return middle
        case 6:
            return before + after
        case 7:
            return before + middle * 3 + after
        case 8:
            return after + middle + before
        case 9:
            return before + odd[0] * len(middle) + after
        case 10:
            return _text(generator, letters + odd, end)
        case 11:
            return before + _root(generator, letters, generator.choice([30, 150, 600])) + after
        case 12 if kind == "dna":
            return reverse_complement(parent)
    residues = list(parent)
    for _ in range(int(generator.choice([0.02, 0.1, 0.5]) * len(parent)) + 1):
        at = generator.randint(0, len(residues))
        old, new = generator.choice([(1, 1)] * 6 + [(1, 0), (0, 1), (3, 0), (0, 3)])
        residues[at : at + old] = _text(generator, letters, new)
    return "".join(residues)


def awkward_family(generator, kind, may_be_large=False):
    """Most are tiny. The large ones reach clusters, anchors and threads."""
    count = generator.choice([1, 2, 2, 3, 3, 4, 4, 5, 6, 8])
    length = generator.choice([generator.choice(_BORDERS), generator.randint(1, 60)])
    if may_be_large and generator.random() < 0.03:
        count, length = generator.choice([(17, 130), (40, 60), (90, 12), (5, 600)])
    if may_be_large and generator.random() < 0.001:
        count, length = generator.choice([(700, 25), (4, 5000)])
    root = _root(generator, LETTERS[kind][0], length)
    sequences = []
    for _ in range(count):
        parent = generator.choice([root, generator.choice(sequences or [root])])
        sequences.append(_descendant(generator, parent, kind)[: 3 * length + 600])
    return sequences
