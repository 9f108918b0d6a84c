"""MAFFT's own formats: its guide trees, and its maps of added sequences."""

import re
from collections import defaultdict
from collections.abc import Sequence

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.tree import LONGEST_BRANCH, Tree
from colinea.data.tree_builder import TreeBuilder
from colinea.io.streams import PathLike, read_text
from colinea.io.tables import Insertion


def read_merges(path: PathLike) -> Tree:
    """Reads a guide tree whose lines each give two clusters' numbers and their branch lengths."""
    lines = [line.split() for line in read_text(path).split("\n") if line.strip()]
    builder, tops = TreeBuilder(len(lines) + 1), {str(k + 1): k for k in range(len(lines) + 1)}
    try:
        for first, second, *lengths in lines:
            children = tops.pop(first), tops.pop(second)
            for child, length in zip(children, map(float, lengths[:2]), strict=True):
                if not abs(length) <= LONGEST_BRANCH:
                    raise ValueError
                builder.branch_lengths[child] = max(0.0, length)
            tops[min(first, second, key=int)] = builder.join_all(children)
    except (KeyError, ValueError):
        raise InputError(f"{path}: is not a tree in MAFFT's format, 'i j length length'") from None
    return builder.finish()


def leaf_labels(names: Sequence[str]) -> list[str]:
    """Labels leaves as MAFFT does: numbered, and each on a line of its own, as clients expect."""
    plain = (re.sub(r"[^A-Za-z0-9.+-]", "_", name) for name in names)
    return [f"\n{number}_{name}\n" for number, name in enumerate(plain, 1)]


def _deleted_by_row(alignment: Alignment) -> defaultdict[int, list[Insertion]]:
    deleted = defaultdict(list)
    for insertion in alignment.details["deleted"]:
        deleted[alignment.details["old_rows"] + insertion.record - 1].append(insertion)
    return deleted


def compact_map(alignment: Alignment) -> str:
    """Formats --compactmapout's table, which says where the deleted residues were."""
    lines = ["# Insertion in added sequence > Position in reference"]
    for row, insertions in _deleted_by_row(alignment).items():
        lines.append(">" + alignment.names[row])
        lines += (
            f"{at}{text[0]} - {at + len(text) - 1}{text[-1]} > {column}v{column + 1}"
            for _, _, at, column, text in insertions
        )
    return "\n".join(lines) + "\n"


def full_map(alignment: Alignment) -> str:
    """Formats --mapout's table, which says where each added residue went."""
    lines, deleted = [], _deleted_by_row(alignment)
    for row in range(alignment.details["old_rows"], len(alignment)):
        letters = alignment.records.residues[row].decode()
        places = list(zip(letters, map(str, (alignment.layout[row] + 1).tolist()), strict=True))
        for _, _, at, _, text in deleted[row]:
            places[at - 1 : at - 1] = [(letter, "-") for letter in text]
        lines.append(">" + alignment.names[row])
        lines.append(
            "# letter, position in the original sequence, position in the reference alignment"
        )
        lines += (f"{letter}, {at}, {column}" for at, (letter, column) in enumerate(places, 1))
    return "\n".join(lines) + "\n"
