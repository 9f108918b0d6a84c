"""What Clustal W reports of an alignment's rows: scores, identities, distances and a tree."""

import sys

import numpy as np

from colinea.cli.shims.call import leaf_names, tree_text
from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Doubles, Indices
from colinea.io.names import one_word_names

_GAP = ord("-")


def _letters(alignment: Alignment) -> Codes:
    upper = np.frombuffer(bytes(range(256)).upper(), np.uint8)
    letters: Codes = upper[alignment.to_ascii()]
    return letters


def _identical(row: Codes, others: Codes) -> Indices:
    """Counts the residues that a row shares with each of the others."""
    counts: Indices = np.count_nonzero((others == row) & (row != _GAP), axis=1)
    return counts


def print_pair_scores(alignment: Alignment) -> None:
    """Prints each pair's identical residues, in percent of the shorter sequence, rounded down."""
    letters, lengths = _letters(alignment), alignment.records.lengths
    unit = "aa" if alignment.type == "protein" else "bp"
    for index, name in enumerate(one_word_names(alignment.records.names)):
        print(f"Sequence {index + 1}: {name} {lengths[index]:5} {unit}")
    print("Start of Pairwise alignments\nAligning...\n")
    for first, row in enumerate(letters, 1):
        shorter = np.minimum(lengths[first - 1], lengths[first:]).clip(1)
        scores = 100 * _identical(row, letters[first:]) // shorter
        sys.stdout.writelines(
            f"Sequences ({first}:{second}) Aligned. Score:  {score}\n"
            for second, score in enumerate(scores.tolist(), first + 1)
        )


def row_distances(alignment: Alignment, tosses_gaps: bool = False) -> Doubles:
    """For each two rows, the share of their aligned pairs that differ. X is a letter like any.

    With `tosses_gaps`, only the columns without a gap in any row count.
    """
    from colinea.pipeline.distances import require_room_for_distances

    require_room_for_distances(alignment.records)
    letters = _letters(alignment)
    if tosses_gaps:
        letters = letters[:, (letters != _GAP).all(axis=0)]
    is_residue = letters != _GAP
    distances = np.empty((len(letters), len(letters)))
    for index, row in enumerate(letters):
        compared = np.count_nonzero(is_residue & is_residue[index], axis=1)
        distances[index] = 1 - _identical(row, letters) / compared.clip(1)
    np.fill_diagonal(distances, 0)
    return distances


def _padded_names(alignment: Alignment) -> list[str]:
    names = one_word_names(alignment.records.names)
    width = max(10, *map(len, names))
    return [name.ljust(width) for name in names]


def identity_matrix(alignment: Alignment) -> str:
    """The text of a .pim file: whole percentages of identity, between numbered rows."""
    lines = ["#", "#", "#  Percent Identity  Matrix - created by Colinea", "#", "#", ""]
    rows = zip(_padded_names(alignment), 100 * (1 - row_distances(alignment)), strict=True)
    for number, (name, row) in enumerate(rows, 1):
        lines.append(f"{number:6}: {name}" + "".join(f"{value:8.0f}" for value in row))
    return "\n".join(lines) + "\n"


def distance_matrix(alignment: Alignment, distances: Doubles) -> str:
    """The text of a .dst file, which is a square matrix in PHYLIP's layout."""
    lines = [f"{len(alignment):6}"]
    for name, row in zip(_padded_names(alignment), distances, strict=True):
        lines.append(name + "".join(f"{value:7.3f}" for value in row))
    return "\n".join(lines) + "\n"


def phylogeny(alignment: Alignment, distances: Doubles, uses_upgma: bool) -> str:
    """The text of a .ph file: a tree in Newick, by neighbour joining or UPGMA."""
    from colinea.stages.guide_tree import cluster
    from colinea.stages.neighbour_joining import neighbour_joining

    build = cluster if uses_upgma or len(alignment) < 3 else neighbour_joining
    return tree_text(build(distances), leaf_names(alignment))
