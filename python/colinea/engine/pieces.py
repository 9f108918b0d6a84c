"""Reads, peptides, tiles and isoforms: sequences that are pieces of a longer one, or of a contig.

Pieces from different places share nothing, so a guide tree would stack them. Only the scaffolds
that they lie on are aligned with each other, and each piece then follows its own.
"""

from dataclasses import dataclass, replace

import numpy as np

from colinea import _core
from colinea.data.arrays import Indices, Mask, positions_of, starts_of
from colinea.data.cells import cells_of
from colinea.data.family import Family, positions_between
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.selection import Selection
from colinea.data.stretches import count_in_stretches
from colinea.data.tracks import BACKBONE, count_known
from colinea.engine.homology import pair_significance
from colinea.engine.insertions import lay_out_insertions
from colinea.engine.neighbours import is_near_chance, pairs_of, spanning_tree
from colinea.engine.parameters import Homology, Overlaps
from colinea.engine.quick_merges import letter_scoring, merge_quickly


@dataclass(frozen=True, eq=False)
class Pieces:
    """Where each of a family's sequences lies on a scaffold."""

    scaffolds: Selection  # whole sequences and contigs; and the one that each sequence is on
    offsets: Indices  # of each sequence's start in its scaffold
    slack: Indices  # residues by which that may be wrong; -1 for a sequence that is its scaffold


def find_pieces(family: Family, runtime: Runtime) -> Pieces | None:
    """Finds the sequences that lie within a longer one or overlap another, if there are any."""
    alphabet, lengths = family.alphabet, family.lengths
    sizes = len(alphabet.definite), Overlaps.kmer_size[alphabet], Overlaps.shortest[alphabet]
    overlaps = _core.find_overlaps(runtime.native, family.codes, family.starts, *sizes, Overlaps)
    if BACKBONE in family.tracks:  # a piece's structure would be lost on a host without one
        has_structure = count_known(family.tracks[BACKBONE], family.starts)[overlaps[:, :2]] > 0
        overlaps = overlaps[has_structure[:, 0] <= has_structure[:, 1]]
    if not len(overlaps):
        return None
    isoforms, overlaps = overlaps[overlaps[:, -1] < 0, :2], overlaps[overlaps[:, -1] >= 0]
    piece, host, start, end, errors = overlaps.T
    shared = np.minimum(end, lengths[host]) - np.maximum(start, 0)
    is_within = shared >= (1 - Overlaps.least_overhang) * (end - start)
    is_within &= lengths[host] > lengths[piece]
    has_host = np.zeros(len(family), np.bool_)
    has_host[piece[is_within]] = True
    isoforms = _true_isoforms(family, isoforms[~has_host[isoforms[:, 0]]], runtime)
    has_host[isoforms[:, 0]] = True
    is_dovetail = ~is_within & ~has_host[piece] & ~has_host[host]
    dovetails = overlaps[is_dovetail][np.argsort(-shared[is_dovetail], kind="stable")]
    if not (has_host.any() or len(dovetails)):
        return None
    roots, offsets, slack = _link_contigs(family, dovetails, runtime)

    # Each piece takes the host with the fewest edits. Hosts are longer, so are settled before it.
    within = overlaps[is_within][np.lexsort((errors[is_within], piece[is_within]))]
    best = within[np.unique(within[:, 0], return_index=True)[1]]
    # An isoform may lie anywhere along its host.
    anywhere = np.zeros((len(isoforms), 2), np.int64), lengths[isoforms[:, 1]]
    best = np.vstack([best, np.column_stack([isoforms, *anywhere])])
    for one, on, at, _, edits in best[np.argsort(-lengths[best[:, 0]], kind="stable")].tolist():
        roots[one], offsets[one] = roots[on], offsets[on] + at
        slack[one] = max(slack[on], Overlaps.margin) + edits
    if (slack < 0).all():
        return None
    pieces = _assemble(family, roots, offsets, slack, ~has_host)
    has_contig = (pieces.scaffolds.family.lengths > Overlaps.contig * lengths.max()).any()
    return _end_to_end_if_unrelated(pieces, runtime) if has_contig else pieces


def _halves(count: int) -> Indices:
    """Pairs each of the first `count` sequences with its like among the next `count`."""
    return np.column_stack([np.arange(count), count + np.arange(count)])


def _true_isoforms(family: Family, pairs: Indices, runtime: Runtime) -> Indices:
    """The pairs whose first is the second with stretches left out, as an isoform or a cDNA is."""
    if not len(pairs):
        return pairs
    own, hosts = family.take(pairs[:, 0]), family.take(pairs[:, 1])
    partners = align_pairs(own, hosts, letter_scoring(family.alphabet), runtime)
    # A host's unknown letters are errors, since they cannot show where its isoforms belong.
    is_known = own.codes < len(family.alphabet.definite)
    is_error = (partners < 0) | (is_known & (own.codes != hosts.codes[partners]))
    return pairs[
        count_in_stretches(is_error, own.starts) <= Overlaps.most_isoform_errors * own.lengths
    ]


def align_pairs(
    own: Family, hosts: Family, scoring: _core.LetterScoring, runtime: Runtime
) -> Indices:
    """Aligns sequence k with host k. Gives each residue's partner in `hosts.codes`, or -1."""
    # Each pair is a cluster of two. Their columns are then laid end to end.
    both, joins = own.followed_by(hosts), _halves(len(own))
    columns = merge_quickly(both, Forest(len(both), joins, np.zeros(len(own))), scoring, runtime)
    pair_starts = starts_of(own.lengths + hosts.lengths)
    places = columns + np.tile(pair_starts[:-1], 2).repeat(both.lengths)
    partners: Indices = np.full(pair_starts[-1], -1)
    partners[places[len(own.codes) :]] = np.arange(len(hosts.codes))
    return partners.take(places[: len(own.codes)])


def _link_contigs(
    family: Family, dovetails: Indices, runtime: Runtime
) -> tuple[Indices, Indices, Indices]:
    """Joins sequences along their longest overlaps. Gives each one's root, offset and slack."""
    count = len(family)
    edges = cells_of(dovetails[:, 0], dovetails[:, 1], np.arange(len(dovetails)))
    links = dovetails[Forest.by_single_linkage(count, edges)[1]["value"].astype(np.int64)]
    neighbours: dict[int, list[tuple[int, int, int]]] = {}
    for one, on, at, _, edits in links[_is_sole_similarity(family, links, runtime)].tolist():
        neighbours.setdefault(on, []).append((one, at, edits))
        neighbours.setdefault(one, []).append((on, -at, edits))
    roots, offsets, slack = np.arange(count), np.zeros(count, np.int64), np.full(count, -1)
    for root in sorted(neighbours):
        pending = [root] if slack[root] < 0 else []
        while pending:
            reached = pending.pop()
            slack[reached] = Overlaps.margin + sum(edits for *_, edits in neighbours[reached])
            for other, at, _ in neighbours[reached]:
                if slack[other] < 0:
                    roots[other], offsets[other] = root, offsets[reached] + at
                    pending.append(other)
    return roots, offsets, slack


def _is_sole_similarity(family: Family, links: Indices, runtime: Runtime) -> Indices:
    """The links whose piece is unlike its host beyond their overlap.

    Otherwise they are homologues with a terminal repeat, or circles that start at different places.
    """
    piece, host, start, end, _ = links.T
    lengths, longest = family.lengths[piece], Overlaps.checked_overhang
    is_before = start < 0
    firsts = np.where(is_before, -start - longest, lengths - (end - family.lengths[host]))
    lasts = np.where(is_before, -start, firsts + longest)
    firsts = firsts.clip(0, lengths - 1)
    overhangs = family.stretches(piece, firsts, lasts.clip(firsts + 1, lengths))
    pairs = _halves(len(links))
    bits = pair_significance(overhangs.followed_by(family.take(host)), pairs, runtime)
    return np.flatnonzero(bits < Homology.beyond_doubt + Overlaps.repeat_bits * overhangs.lengths)


def _assemble(
    family: Family, roots: Indices, offsets: Indices, slack: Indices, is_outer: Mask
) -> Pieces:
    """Spells each scaffold from its outer sequences, each adding what lies past those before."""
    origins = np.unique(roots, return_inverse=True)[1]
    outer = np.flatnonzero(is_outer)
    outer = outer[np.lexsort((offsets[outer], origins[outer]))]
    firsts = np.flatnonzero(np.diff(origins[outer], prepend=-1))
    offsets = offsets - offsets[outer[firsts]][origins]
    # Scaffolds are set far apart, so that one running maximum serves them all.
    begins = offsets[outer] + origins[outer] * len(family.codes)
    reached = np.maximum.accumulate(begins + family.lengths[outer])
    known = (np.append(0, reached[:-1]) - begins).clip(0, family.lengths[outer])
    parts = family.stretches(outer, known, family.lengths[outer])
    scaffolds = replace(parts, starts=parts.starts[np.append(firsts, -1)])
    return Pieces(Selection(scaffolds, origins), offsets, slack)


def _end_to_end_if_unrelated(pieces: Pieces, runtime: Runtime) -> Pieces:
    """Contigs of one molecule that do not meet are put side by side, and not stacked."""
    scaffolds, origins = pieces.scaffolds
    if len(scaffolds) < 2:
        return pieces
    _, edges, divergences = spanning_tree(scaffolds, runtime.without_progress())
    if not is_near_chance(scaffolds, divergences).all():
        return pieces
    middles = scaffolds.middles(Homology.longest)
    if pair_significance(middles, pairs_of(edges), runtime).max() > Homology.beyond_doubt:
        return pieces
    whole = replace(scaffolds, starts=scaffolds.starts[[0, -1]])
    offsets = pieces.offsets + scaffolds.starts[origins]
    return Pieces(Selection(whole, np.zeros_like(origins)), offsets, pieces.slack.clip(0))


def place_pieces(
    pieces: Pieces, family: Family, aligned: Layout, scoring: _core.LetterScoring, runtime: Runtime
) -> Layout:
    """Turns a layout of the scaffolds into the family's, by aligning each piece to its place."""
    scaffolds, origins = pieces.scaffolds
    loose, whole = np.flatnonzero(pieces.slack >= 0), np.flatnonzero(pieces.slack < 0)
    on, offsets, slack = origins[loose], pieces.offsets[loose], pieces.slack[loose]
    own = family.take(loose)
    firsts = (offsets - slack).clip(0, scaffolds.lengths[on] - 1)
    lasts = (offsets + own.lengths + slack).clip(firsts + 1, scaffolds.lengths[on])
    windows = scaffolds.stretches(on, firsts, lasts)
    residues = positions_between(scaffolds.starts[on] + firsts, scaffolds.starts[on] + lasts)
    placed = np.append(aligned.columns[residues], np.int32(-1))[
        align_pairs(own, windows, scoring, runtime)
    ]
    columns, moved, width = lay_out_insertions(own, placed, aligned.width, runtime)
    result = Layout(np.empty(len(family.codes), np.int32), family.starts, width)
    result.columns[positions_of(family.starts, loose)] = columns
    for row, scaffold in zip(whole.tolist(), origins[whole].tolist(), strict=True):
        result[row][:] = moved[aligned[scaffold]]
    return result
