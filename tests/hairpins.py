"""Made-up RNA whose pairs outlast its letters."""

import random

_PAIRS = ["GC", "CG", "GC", "CG", "AU", "UA"]


def hairpin_family(count, seed=0, stems=3, change=0.6):
    """True rows and their consensus structure. The loops between the stems vary in length."""
    generator = random.Random(seed)
    rows, structure = [""] * count, ""

    def loops(longest):
        return [
            "".join(generator.choices("AAAC", k=generator.randint(4, longest))).ljust(longest, "-")
            for _ in rows
        ]

    for _ in range(stems):
        root = generator.choices(_PAIRS, k=generator.randint(6, 9))
        for k, (before, loop) in enumerate(zip(loops(10), loops(8), strict=True)):
            stem = [generator.choice(_PAIRS) if generator.random() < change else p for p in root]
            opening, closing = map("".join, zip(*stem, strict=True))
            rows[k] += before + opening + loop + closing[::-1]
        structure += "." * 10 + "(" * len(root) + "." * 8 + ")" * len(root)
    return {f"rna{k + 1}": row for k, row in enumerate(rows)}, structure


def as_dot_bracket(rows, structure):
    """FASTA with each sequence's structure under it."""
    text = ""
    for name, row in rows.items():
        kept = [pair for pair in zip(row, structure, strict=True) if pair[0] != "-"]
        text += "\n".join([f">{name}", *map("".join, zip(*kept, strict=True)), ""])
    return text


def paired_only(rows, structure):
    """The rows as a reference in which only the stems are assessed."""
    return {
        name: "".join(
            x.lower() if mark == "." else x for x, mark in zip(row, structure, strict=True)
        )
        for name, row in rows.items()
    }
