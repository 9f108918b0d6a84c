"""What Clustal W reports of an alignment's rows: scores, identities, distances and a tree."""

import operator
from itertools import combinations

import numpy as np

from colinea.cli.shims.call import leaf_names, tree_text
from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import alphabet_of
from colinea.io.names import one_word_names
from colinea.models.scoring import Scoring
from colinea.models.series import pair_scoring
from colinea.stages.pairwise import align_pair

_GAP = ord("-")
# Clustal W rescales its pairwise gap costs. These give the scores that are nearest to its own.
_PROTEIN_GAPS, _NUCLEOTIDE_GAPS = (22, 0.1), (40, 5)


def print_pair_scores(alignment: Alignment) -> None:
    """Prints the identities in each pair's best local alignment, in percent of the shorter one."""
    sequence_type, runtime = alignment.known_type(), Runtime()
    sequences = [residues.upper() for residues in alignment.records.residues]
    is_protein = sequence_type == "protein"
    matrix = pair_scoring(alphabet_of(sequence_type)).matrix
    scoring = Scoring(matrix, *(_PROTEIN_GAPS if is_protein else _NUCLEOTIDE_GAPS))
    unit = "aa" if is_protein else "bp"
    for index, name in enumerate(one_word_names(alignment.records.names)):
        print(f"Sequence {index + 1}: {name} {len(sequences[index]):5} {unit}")
    print("Start of Pairwise alignments\nAligning...\n")
    for (i, first), (j, second) in combinations(enumerate(sequences, 1), 2):
        score = 0
        if first and second:
            rows = align_pair(first, second, scoring, "local", runtime).rows
            score = 100 * sum(map(operator.eq, *rows)) // min(len(first), len(second))
        print(f"Sequences ({i}:{j}) Aligned. Score:  {score}")


def row_distances(alignment: Alignment, tosses_gaps: bool = False) -> Doubles:
    """For each two rows, the share of their aligned pairs that differ. X is a letter like any.

    With `tosses_gaps`, only the columns without a gap in any row count.
    """
    from colinea.pipeline.distances import require_room_for_distances

    require_room_for_distances(alignment.records)
    upper = np.frombuffer(bytes(range(256)).upper(), np.uint8)
    letters = upper[alignment.to_ascii()]
    if tosses_gaps:
        letters = letters[:, (letters != _GAP).all(axis=0)]
    is_residue = letters != _GAP
    distances = np.empty((len(letters), len(letters)))
    for index, row in enumerate(letters):
        compared = np.count_nonzero(is_residue & is_residue[index], axis=1)
        same = np.count_nonzero((letters == row) & is_residue[index], axis=1)
        distances[index] = 1 - same / compared.clip(1)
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
