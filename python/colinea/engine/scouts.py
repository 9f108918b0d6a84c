"""The few pairs that are compared whole, so that the others need DP only where those are in doubt.

Each sequence is compared with the nearest of those before it, in the order of Prim's algorithm.
cpp/posterior/sure_columns.hpp says what follows from their posteriors.
"""

from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Indices, Mask
from colinea.data.family import Family
from colinea.engine.parameters import Scouts
from colinea.stages.guide_tree import addition_order


class Joining(NamedTuple):
    sequence: int
    pairs: list[int]  # with sequences that joined before it, the nearest first
    least: float  # the mean posterior in those that makes a match sure


def scouts_pay(family: Family) -> bool:
    """Whether enough DP would be left, beside that of the scouts, to be worth saving."""
    return len(family) >= Scouts.fewest and len(family.codes) >= Scouts.shortest * len(family)


def choose_scouts(count: int, pairs: Indices, identities: Doubles) -> list[Joining]:
    """How each sequence joins the others. A remote one needs two pairs that agree, or stays out."""
    table, numbers = np.full((count, count), -1.0), np.full((count, count), -1)
    for xs, ys in pairs.T, pairs.T[::-1]:
        table[xs, ys], numbers[xs, ys] = identities, np.arange(len(pairs))
    order = np.array(addition_order(table, np.maximum))
    ordered = np.ix_(order, order)
    earlier: Mask = np.tri(count, k=-1, dtype=np.bool_)
    table, numbers = np.where(earlier, table[ordered], -1), np.where(earlier, numbers[ordered], -1)
    nearest = np.take_along_axis(numbers, np.argsort(-table, axis=1, kind="stable")[:, :2], axis=1)
    joinings = []
    for sequence, (first, second) in zip(order.tolist(), nearest.tolist(), strict=True):
        if first >= 0 and identities[first] >= Scouts.trusted_identity:
            joinings.append(Joining(sequence, [first], Scouts.sure))
        elif second >= 0:
            joinings.append(Joining(sequence, [first, second], Scouts.sure_in_two))
    return joinings
