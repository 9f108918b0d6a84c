import random

import pytest

from colinea import InputError
from colinea.evaluation.splits import robinson_foulds


def random_tree(names, generator):
    """Newick with nodes of one to four children, and its non-trivial splits."""
    parts, splits = [(name, frozenset([name])) for name in names], set()
    while len(parts) > 1:
        generator.shuffle(parts)
        count = generator.choice([1, 2, 2, 2, 3, 4])
        joined, parts = parts[:count], parts[count:]
        clade = frozenset().union(*(leaves for _, leaves in joined))
        parts.append((f"({','.join(text for text, _ in joined)})0.9:1", clade))
        if 1 < len(clade) < len(names) - 1:
            splits.add(frozenset([clade, frozenset(names) - clade]))
    return parts[0][0] + ";", splits


@pytest.mark.parametrize("count", [3, 4, 6, 9])
def test_the_distance_agrees_with_listing_the_splits(count):
    generator = random.Random(count)
    for _ in range(60):
        (first, ours), (second, theirs) = (
            random_tree("abcdefghi"[:count], generator) for _ in "12"
        )
        result = robinson_foulds(first, second)
        assert result.distance == len(ours ^ theirs)
        assert result.normalised == len(ours ^ theirs) / max(1, len(ours) + len(theirs))


def test_a_deep_tree_equals_itself_rooted_at_the_other_end():
    def ladder(order):
        return "(" * (len(order) - 1) + f"t{order[0]}" + "".join(f",t{k})" for k in order[1:]) + ";"

    assert robinson_foulds(ladder(range(5000)), ladder(range(5000)[::-1])).distance == 0


@pytest.mark.parametrize(
    ("other", "message"), [("(a,b,x);", "leaf 'c' is not in"), ("(a,b,c,c);", "2 leaves are named")]
)
def test_leaves_must_match(other, message):
    with pytest.raises(InputError, match=message):
        robinson_foulds("(a,b,c);", other)
