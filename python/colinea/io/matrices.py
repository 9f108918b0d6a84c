"""Substitution matrices and distance matrices, in."""

import io
import re
from typing import Any

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.errors import InputError, excerpt
from colinea.data.records import Records, split_header
from colinea.data.tree import LONGEST_BRANCH
from colinea.io.names import one_word_names
from colinea.io.streams import PathLike, read_text


def read_matrix(path: PathLike) -> Any:
    """Reads a substitution matrix in NCBI's layout, for Biopython. Skips MAFFT's frequencies."""
    from Bio.Align import substitution_matrices

    table = re.split(r"^frequency", read_text(path), flags=re.MULTILINE)[0]
    lines = [line for line in table.split("\n") if line.strip()]
    try:
        matrix = substitution_matrices.read(io.StringIO("\n".join(lines)))
    except (ValueError, AssertionError, LookupError, NameError):
        matrix = None
    if matrix is None or matrix.ndim != 2:
        raise InputError(f"{path}: expected a line of letters, and then a row of scores for each")
    return matrix


def read_distances(path: PathLike, records: Records) -> Doubles:
    """Reads a square PHYLIP distance matrix, whose rows must be the records in their order."""
    count, words = len(records), read_text(path).split()
    if words[:1] != [str(count)] or len(words) != 1 + count * (count + 1):
        raise InputError(f"{path}: expected a square matrix for {count} sequences")
    table = np.array(words[1:], object).reshape(count, count + 1)
    for index, (name, own) in enumerate(
        zip(table[:, 0], one_word_names(records.names), strict=True)
    ):
        if name not in (own, split_header(records.names[index])[0]):
            raise InputError(
                f"{records.describe(index)}: its row in {path} is named {excerpt(name)!r}"
            )
    try:
        distances = table[:, 1:].astype(np.float64)
    except ValueError as error:
        raise InputError(f"{path}: {excerpt(error)}") from None
    if not (abs(distances) <= LONGEST_BRANCH).all():
        raise InputError(f"{path}: every distance must be a number, up to {LONGEST_BRANCH}")
    return (distances + distances.T) / 2
