"""Seeded families that evolved along a tree, or under the pattern of a fold, as their true rows."""

import random

from simulate import AMINO_ACIDS


def tree_family(count, length, seed, change, indel=0.02, letters=AMINO_ACIDS):
    """Leaves of a balanced tree. Rates are per residue and branch."""
    generator = random.Random(f"tree {seed}")

    def child(parent):
        """A sequence is a list of (place, letter), and places sort in the order of the columns."""
        sites, deleting = [], 0
        for (place, letter), (following, _) in zip(
            parent, [*parent[1:], (length, "")], strict=True
        ):
            if generator.random() < indel / 2:
                deleting = generator.randint(1, 5)
            if deleting:
                deleting -= 1
                continue
            sites.append(
                (place, generator.choice(letters) if generator.random() < change else letter)
            )
            if generator.random() < indel / 2:
                places = sorted(
                    generator.uniform(place, following) for _ in range(generator.randint(1, 5))
                )
                sites += [(each, generator.choice(letters)) for each in places]
        return sites

    nodes = [list(enumerate(generator.choices(letters, k=length)))]
    while len(nodes) < count:
        parent = nodes.pop(0)
        nodes += [child(parent), child(parent)]
    places = sorted({place for node in nodes for place, _ in node})
    return ["".join(sites.get(place, "-") for place in places) for sites in map(dict, nodes)]


BURIED, OF_SHEET, EXPOSED, OF_LOOP = "LLLAAIVMF", "VVIIFYLT", "EEKKAQRD", "GGPDNSTKE"


def folded_family(count, seed):
    """Remote relatives that share only their helices and strands, with loops of their own."""
    generator = random.Random(f"fold {seed}")
    rows = [""] * count
    for _ in range(8):
        if generator.random() < 0.6:
            pattern = [
                BURIED if k % 7 in (0, 3, 4) else EXPOSED for k in range(generator.randint(10, 18))
            ]
        else:
            pattern = [EXPOSED if k in (0, 2) else OF_SHEET for k in range(generator.randint(5, 8))]
        ancestor = [generator.choice(letters) for letters in pattern]
        for k in range(count):
            sites = zip(ancestor, pattern, strict=True)
            core = (
                old if generator.random() < 0.15 else generator.choice(new) for old, new in sites
            )
            loop = "".join(generator.choices(OF_LOOP, k=generator.randint(2, 9)))
            rows[k] += "".join(core) + loop.lower().ljust(9, "-")
    return rows
