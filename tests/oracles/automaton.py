"""Posteriors of the automaton in cpp/posterior/kernels/forward_backward.hpp, in doubles."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colinea.models.automaton import BEGIN, END, Features
from oracles.paths import all_chains


class Pair(NamedTuple):
    odds: np.ndarray  # rows x columns
    x: np.ndarray  # weights of each residue
    y: np.ndarray
    extend: tuple
    local: bool
    jump: float  # of one step

    @classmethod
    def of(cls, family, automaton, x=0, y=1):
        weights = np.split(automaton.weights.astype(float), family.starts[1:-1])
        if isinstance(automaton.odds, Features):
            xs, ys = (np.split(side.astype(float), family.starts[1:-1]) for side in automaton.odds)
            whole, fraction = np.divmod(xs[x] @ ys[y].T / 2**23, 1)
            odds = 2**whole * (1 + fraction)
            first, second = family[x].tobytes(), family[y].tobytes()
            for i in range(len(first) - 3):
                if 0 <= (j := second.find(first[i : i + 4])) == second.rfind(first[i : i + 4]):
                    odds[range(i, i + 4), range(j, j + 4)] *= automaton.kmer_odds
        else:
            odds = automaton.odds.astype(float)[np.ix_(family[x], family[y])]
        extend = tuple(np.float32(automaton.extend).tolist())
        return cls(
            odds, weights[x], weights[y], extend, automaton.local, automaton.jump / odds.size
        )

    def flank(self, end):
        weights = np.outer(self.x[:, end], self.y[:, end])
        if not self.local:
            inner = slice(1, None) if end == BEGIN else slice(None, -1)
            weights[inner, inner] = 0
        return weights


def by_enumeration(pair):
    """The posteriors, and the log of the total weight."""

    def between(first, second):
        in_x, in_y = second[0] - first[0] - 1, second[1] - first[1] - 1
        if in_x and in_y:
            return 0
        if not in_x and not in_y:
            return 1
        opening = pair.y[first[1]] if in_x else pair.x[first[0]]
        return sum(opening[c] * pair.extend[c] ** (in_x + in_y - 1) for c in range(2))

    through, total = np.zeros(pair.odds.shape), 0
    for chain in all_chains(*pair.odds.shape):
        weight = pair.flank(BEGIN)[chain[0]] * pair.flank(END)[chain[-1]]
        weight *= np.prod([pair.odds[cell] for cell in chain])
        weight *= np.prod([between(*cells) + pair.jump for cells in pairwise(chain)])
        total += weight
        for cell in chain:
            through[cell] += weight
    return through / total, np.log(total)


def _log_matches(odds, begins, x_open, y_open, extend, jump):
    """The log weight of all paths up to and including each match."""
    rows, columns = odds.shape
    matches = np.empty((rows, columns))
    arriving = np.full(columns, -np.inf)
    down = np.full((2, columns), -np.inf)
    passed = np.full(columns, -np.inf)
    for i in range(rows):
        match = matches[i] = np.logaddexp(arriving, begins[i]) + odds[i]
        any_state = np.logaddexp(match, np.logaddexp(*down))
        passed = np.logaddexp(passed, np.logaddexp.accumulate(match))
        any_state = np.logaddexp(any_state, passed + jump)
        for c in range(2):
            down[c] = np.logaddexp(match + y_open[:, c], down[c] + extend[c])
            decay = extend[c] * np.arange(columns - 1)
            along = np.logaddexp.accumulate(match[:-1] - decay) + decay + x_open[i, c]
            any_state[1:] = np.logaddexp(any_state[1:], along)
        arriving[1:] = any_state[:-1]
    return matches


def by_recurrence(pair):
    """The same, in logarithms, so for any length."""
    with np.errstate(divide="ignore"):
        odds, x, y = np.log(pair.odds), np.log(pair.x), np.log(pair.y)
        begins, ends = np.log(pair.flank(BEGIN)), np.log(pair.flank(END))
        jump = np.log(pair.jump)
    extend = np.log(np.maximum(pair.extend, 1e-30))
    forward = _log_matches(odds, begins, x, y, extend, jump)
    # In reverse, a gap follows the residue that it came before.
    x, y = np.roll(x, 1, axis=0)[::-1], np.roll(y, 1, axis=0)[::-1]
    backward = np.flip(_log_matches(np.flip(odds), np.flip(ends), x, y, extend, jump))
    log_total = np.logaddexp.reduce((forward + ends).ravel())
    return np.exp(forward + backward - odds - log_total), log_total
