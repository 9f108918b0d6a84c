"""Finding the sequences that have no detectable homology to the rest.

A row is an outlier if it fails three tests. Each is more sensitive and costs more than the last,
and sees only the rows that failed before it, so the time is near linear in the residues:

1. its best window against the profile of the other rows, as they are aligned;
2. its best Smith-Waterman score against a panel of rows, with composition-based statistics;
3. its forward score under the trained model, against that of its own reversal.
"""

# The class of numbers is a table that nothing changes.
# ruff: noqa: RUF012

import math
from functools import cache

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.arrays import Doubles, Floats, Indices, positions_of, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import split_stretches, stretch_blocks
from colinea.data.tracks import BACKBONE, TIES, count_known
from colinea.models.scoring import Scoring, SubstitutionMatrix, matrix_for
from colinea.models.tables import read_table, read_triangle

OUTLIER_WARNING = "no detectable homology to the rest; `colinea trim --drop-outliers` would drop it"


class Outliers:
    """The tuned numbers. Scores are in bits. bench/outliers.py measures what they give.

    The tests were chosen on every second family of BAliBASE 3 and of whole Swiss-Prot proteins
    that share a domain, and the allowances for short rows and large families on all of them.
    The numbers for nucleotides were chosen on every second family of Rfam and BRAliBase.
    """

    # A row is judged only beside a family that is clearly one: this many rows, and this share of
    # all, must pass the first test.
    fewest_related, least_related_share = 2, 0.6
    # A shorter row could not show its homology, if it had any. Ambiguous letters do not count.
    shortest = {PROTEIN: 60, NUCLEOTIDE: 100}

    # The first test: the residues in a window, and the score that passes.
    window = {PROTEIN: 48, NUCLEOTIDE: 96}
    window_score = {PROTEIN: 38, NUCLEOTIDE: 48}
    pseudocounts = 2  # rows' worth, in each column
    base_identity = 0.7  # of the pseudocounts for nucleotides
    bands, band = 4, 200  # long rows are first tried in so many bands of so many columns

    # The second test passes at this score above chance, which is an E-value of 2^-score.
    local_score = 14
    panel = 16  # the most rows to compare with
    # The costs of opening and extending a gap, then Karlin and Altschul's lambda and K, as fitted
    # to random pairs. The matrix is BLOSUM62, or +2 and -3 for bases.
    local = {PROTEIN: (12, 1, 0.291, 0.064), NUCLEOTIDE: (7, 2, 0.625, 0.41)}
    composition_prior = 20  # residues of the background, added to a sequence's own
    lambda_factors = 0.5, 1.1  # the range within which composition may scale lambda

    # The third test adds a share of that score to the lead over the reversal, with the panel's
    # best rows. The sum that passes rises with the length, as chance leads do.
    partners, local_weight = 8, 0.5
    forward_score, usual_length, per_doubling = 5.1, 256, 0.75
    # A large family often has a remote member, and a short one can show little. So for each
    # doubling past the panel's size, up to a limit, the sum falls by this, and by a bit more for
    # each halving of the usual length.
    leniency, most_crowding = 0.5, 2
    longest, pieces = 2400, 8  # a longer sequence stands as this many evenly spaced pieces

    # A family looks unrelated if this share of a sample of its rows fails the last two tests.
    unrelated_share, sampled = 0.6, 12
    # Aligning again doubles the time, and one row hardly moves a larger family.
    most_realigned_rows, most_realigned_residues = 100, 300_000
    gap = 1  # the cost, in matched columns, of a gap that putting an outlier back opens


def find_outliers(family: Family, layout: Layout, runtime: Runtime) -> Indices:
    """The rows with no detectable homology to any other. Identical rows count as one.

    There are none in a family whose other rows are not clearly related.
    """
    rows, origins = _distinct(family)
    if len(rows) <= Outliers.fewest_related:
        return rows[:0]
    if len(rows) < len(family):
        family, layout = family.take(rows), layout.take(rows)
    least = Outliers.window_score[family.alphabet]
    is_long = len(family.codes) > Outliers.bands * Outliers.band * 2 * len(family)
    if is_long and _window_scores(*_in_bands(family, layout)).min() >= least:
        return rows[:0]
    passes = _window_scores(family, layout) >= least
    related = int(passes.sum())
    # A constraint or a structure is evidence that these tests do not see.
    for name in {TIES, BACKBONE} & family.tracks.keys():
        passes |= count_known(family.tracks[name], family.starts) > 0
    suspects = _long_enough(family, np.flatnonzero(~passes))
    needed = max(Outliers.fewest_related, Outliers.least_related_share * (related + len(suspects)))
    if related < needed or not len(suspects):
        return rows[:0]
    return copies_of(rows[_without_homologue(family, suspects, runtime)], origins)


def looks_unrelated(family: Family, runtime: Runtime) -> bool:
    """Whether most of these distinct, unaligned sequences have no detectable homologue."""
    sample = _long_enough(family, _spaced(len(family), Outliers.sampled))
    if len(sample) < 2:
        return False
    alone = _without_homologue(family, sample, runtime)
    return len(alone) >= Outliers.unrelated_share * len(sample)


def copies_of(rows: Indices, origins: Indices) -> Indices:
    is_chosen = np.zeros(len(origins) + 1, np.bool_)
    is_chosen[rows] = True
    return np.flatnonzero(is_chosen[origins])


def _distinct(family: Family) -> tuple[Indices, Indices]:
    """The first row of each sequence that has residues, and for every row its first copy."""
    firsts: dict[bytes, int] = {}
    sequences = split_stretches(family.codes.tobytes(), family.starts)
    origins = [firsts.setdefault(sequence, row) for row, sequence in enumerate(sequences)]
    firsts.pop(b"", None)
    return np.fromiter(firsts.values(), np.int64), np.array(origins)


def _spaced(count: int, most: int) -> Indices:
    taken = min(count, most)
    return np.arange(taken) * count // taken


def _long_enough(family: Family, rows: Indices) -> Indices:
    letters = len(family.alphabet.definite)
    lengths = np.array([np.count_nonzero(family[row] < letters) for row in rows.tolist()])
    return rows[lengths >= Outliers.shortest[family.alphabet]]


@cache
def _substitutions(alphabet: Alphabet) -> tuple[Doubles, Doubles]:
    """The background, and for each letter the distribution of its partners."""
    if alphabet is PROTEIN:
        pairs = read_triangle("blosum62_pairs.txt")
        return np.ravel(read_table("background.txt")), pairs / pairs.sum(axis=1, keepdims=True)
    same = Outliers.base_identity
    return np.full(4, 1 / 4), np.where(np.eye(4), same, (1 - same) / 3)


def _in_bands(family: Family, layout: Layout) -> tuple[Family, Layout]:
    """The part of an alignment that lies in a few evenly spaced bands of columns."""
    firsts = layout.width * np.arange(1, Outliers.bands + 1) // (Outliers.bands + 1)
    edges = np.column_stack([firsts, firsts + Outliers.band]).ravel().astype(np.int32)
    bounds = np.array([layout[row].searchsorted(edges) for row in range(len(layout))])
    bounds = (bounds + layout.starts[:-1, None]).ravel()
    residues = positions_of(bounds, np.arange(0, len(bounds), 2))
    starts = starts_of((bounds[1::2] - bounds[::2]).reshape(len(layout), -1).sum(axis=1))
    part = Layout(layout.columns[residues], starts, layout.width).without_empty_columns()
    return Family(family.alphabet, family.codes[residues], starts), part


def _profile_scores(family: Family, layout: Layout) -> Floats:
    """Columns x codes: a residue's log odds under the profile of the others in its column."""
    background, partners = (each.astype(np.float32) for each in _substitutions(family.alphabet))
    size, letters = len(family.alphabet.letters), len(background)
    counts = layout.count_letters(family)[:, :letters].astype(np.float32)
    # A residue that is ambiguous, or alone in its column, scores 0.
    others = np.einsum("ca->c", counts) - 1
    is_shared = others > 0
    counts, others = counts[is_shared], others[is_shared, None]
    similar = (np.einsum("ca,ab->cb", counts, partners) - partners.diagonal()) / others
    weights = counts - 1 + Outliers.pseudocounts * similar
    odds = weights / (others + Outliers.pseudocounts) / background
    scores = np.zeros((layout.width, size), np.float32)
    scores[is_shared, :letters] = np.log2(np.where(counts > 0, odds, 1))
    return scores


def _window_scores(family: Family, layout: Layout) -> Doubles:
    """Each row's best score in a window of its residues."""
    table, window = _profile_scores(family, layout), Outliers.window[family.alphabet]
    best = np.empty(len(family))
    for first, last in stretch_blocks(family.starts):
        span = slice(family.starts[first], family.starts[last])
        cells = layout.columns[span] * np.int64(table.shape[1]) + family.codes[span]
        # A window's worth of zeros before each row keeps a window from spanning two rows.
        offsets = window * np.arange(1, last - first + 1)
        scores = np.zeros(len(cells) + offsets[-1] + 1)
        places = np.arange(len(cells)) + offsets.repeat(family.lengths[first:last])
        scores[places] = table.take(cells)
        totals = scores.cumsum()
        starts = family.starts[first:last] - span.start + offsets - window
        best[first:last] = np.maximum.reduceat(totals[window:] - totals[:-window], starts)
    return best


def _without_homologue(family: Family, suspects: Indices, runtime: Runtime) -> Indices:
    """Those of the suspects that fail the second test and the third.

    They are tried a few at a time, against the panel and against each other.
    """
    panel, quiet, alone = _spaced(len(family), Outliers.panel), runtime.without_progress(), []
    for first in range(0, len(suspects), Outliers.panel):
        some = suspects[first : first + Outliers.panel]
        rows = np.array(sorted({*panel.tolist(), *some.tolist()}))
        group = _shortened(family.take(rows))
        members = np.searchsorted(rows, some)
        for member, scores in zip(members, _local_scores(group, members, quiet), strict=True):
            if not _has_homologue(group, member, scores, len(family), quiet):
                alone.append(rows[member])
        runtime.report("outliers", first + len(some), len(suspects))
    return np.array(alone, np.int64)


def _has_homologue(
    group: Family, member: int, scores: Doubles, family_size: int, runtime: Runtime
) -> bool:
    """Whether a member of the group, with these local scores, passes the second or third test."""
    others = len(group) - 1
    best = float(scores.max()) - math.log2(others)
    if best >= Outliers.local_score:
        return True
    partners = group.take(np.argsort(-scores, kind="stable")[: min(Outliers.partners, others)])
    lead = _lead_over_reversal(group[member].tobytes(), partners, runtime)
    return lead + Outliers.local_weight * best >= _passing_score(len(group[member]), family_size)


def _passing_score(length: int, family_size: int) -> float:
    doublings = math.log2(length / Outliers.usual_length)
    crowding = min(max(math.log2(family_size / Outliers.panel), 0), Outliers.most_crowding)
    leniency = crowding * (Outliers.leniency + max(-doublings, 0))
    return Outliers.forward_score + Outliers.per_doubling * doublings - leniency


def _shortened(family: Family) -> Family:
    """The sequences without their tracks, and with evenly spaced pieces for a long one."""
    sequences = split_stretches(family.codes.tobytes(), family.starts)
    size = Outliers.longest // Outliers.pieces
    for row in np.flatnonzero(family.lengths > Outliers.longest).tolist():
        starts = np.linspace(0, len(sequences[row]) - size, Outliers.pieces).astype(int).tolist()
        sequences[row] = b"".join(sequences[row][start : start + size] for start in starts)
    return Family.of_codes(family.alphabet, sequences)


@cache
def _local_scoring(alphabet: Alphabet) -> Scoring:
    bases = SubstitutionMatrix("ACGT", np.where(np.eye(4), 2.0, -3.0))
    return Scoring(matrix_for(alphabet, "BLOSUM62", bases), *Outliers.local[alphabet][:2])


def _local_scores(group: Family, members: Indices, runtime: Runtime) -> Doubles:
    """For each member and sequence, the bits by which their local score is above chance."""
    scoring = _local_scoring(group.alphabet)
    _, _, slope, constant = Outliers.local[group.alphabet]
    own = group.take(members)
    arrays = own.codes, own.starts, group.codes, group.starts
    raw = _core.cross_scores(runtime.native, scoring.native, _core.Mode.LOCAL, *arrays)
    nats = slope * _composition_factors(group, members) * raw / scoring.scale
    bits: Doubles = (nats - np.log(constant * np.outer(own.lengths, group.lengths))) / np.log(2)
    bits[np.arange(len(members)), members] = -np.inf
    return bits


def _compositions(family: Family) -> Doubles:
    background, _ = _substitutions(family.alphabet)
    size = len(family.alphabet.letters)
    cells = np.arange(len(family)).repeat(family.lengths) * size + family.codes
    counts = np.bincount(cells, minlength=len(family) * size).reshape(-1, size)
    weights = counts[:, : len(background)] + Outliers.composition_prior * background
    shares: Doubles = weights / weights.sum(axis=1, keepdims=True)
    return shares


def _composition_factors(group: Family, members: Indices) -> Doubles:
    """Composition-based statistics: each pair's ungapped lambda over that of the background.

    It is under 1 for two sequences that are rich in the same letters, and so match by chance.
    """
    background, _ = _substitutions(group.alphabet)
    matrix = _local_scoring(group.alphabet).matrix.scores[: len(background), : len(background)]
    shares = np.vstack([background, _compositions(group)])
    # Lambda is the positive root of E[exp(lambda * score)] = 1. It is bracketed on a grid.
    grid = np.linspace(0.05, 0.8, 31)
    own = shares[np.append(0, members + 1)]
    weights = np.einsum("gab,pb->gpa", np.exp(np.multiply.outer(grid, matrix)), own)
    excess = np.einsum("qa,gpa->pqg", shares, weights) - 1
    below = np.clip((excess < 0).sum(axis=2, keepdims=True) - 1, 0, len(grid) - 2)
    low, high = (np.take_along_axis(excess, below + k, axis=2) for k in (0, 1))
    lambdas = (grid[below] + (grid[1] - grid[0]) * low / (low - high))[..., 0]
    factors: Doubles = np.clip(lambdas[1:, 1:] / lambdas[0, 0], *Outliers.lambda_factors)
    return factors


def _lead_over_reversal(codes: bytes, partners: Family, runtime: Runtime) -> float:
    """The mean of the bits by which a sequence outscores its reversal against each partner.

    The reversal has the same length, composition and repeats, so only homology gives a lead.
    """
    from colinea.evidence.base import Evidence
    from colinea.evidence.context import shipped_context
    from colinea.stages.posteriors import run_automaton

    alphabet, count = partners.alphabet, len(partners)
    family = partners.followed_by(Family.of_codes(alphabet, [codes, codes[::-1]]))
    evidence = Evidence((shipped_context("protein" if alphabet is PROTEIN else "nucleotide"),))
    pairs = np.array([(partner, own) for own in (count, count + 1) for partner in range(count)])
    _, totals = run_automaton(family, evidence.automaton(family, runtime), pairs, 1, runtime)
    return float((totals[:count] - totals[count:]).mean() / np.log(2))
