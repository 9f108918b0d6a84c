"""The files that can be made of an alignment."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import BinaryIO

from colinea.data.alignment import Alignment
from colinea.data.records import split_header
from colinea.io.formats import write_format
from colinea.io.streams import Outputs, PathLike, check_writable, encode_text
from colinea.pipeline.estimates import with_confidence, with_tree


def _write_tree(alignment: Alignment, stream: BinaryIO, is_beside_nexus: bool) -> list[str]:
    from colinea.io.names import nexus_names, tree_names, warn_of_changed_names
    from colinea.io.newick import format_newick

    records, tree = alignment.records, with_tree(alignment).tree
    assert tree is not None
    labels = nexus_names(records.names) if is_beside_nexus else tree_names(records.names)
    stream.write(encode_text(format_newick(tree, labels)))
    # A tree is expected to drop descriptions, and NEXUS has already warned of its own names.
    first_words = replace(records, names=[split_header(name)[0] for name in records.names])
    return [] if is_beside_nexus else warn_of_changed_names(first_words, labels, "a tree")


def _write_confidence(alignment: Alignment, stream: BinaryIO) -> list[str]:
    from colinea.io.tables import write_confidence

    write_confidence(with_confidence(alignment), stream)
    return []


def _write_distances(alignment: Alignment, stream: BinaryIO) -> list[str]:
    from colinea.io.tables import write_distances
    from colinea.pipeline.distances import p_distances

    return write_distances(alignment.records, p_distances(alignment), stream)


def _write_details(alignment: Alignment, stream: BinaryIO) -> list[str]:
    import json

    # A detail that is itself an alignment becomes its (name, row) pairs.
    text = json.dumps({"format_version": 1, **alignment.details}, indent=1, default=list)
    stream.write(text.encode() + b"\n")
    return []


def _write_translation(alignment: Alignment, stream: BinaryIO) -> list[str]:
    return write_format(alignment.details["translation"], stream, "fasta")


_EXTRAS: Mapping[str, Callable[[Alignment, BinaryIO], list[str]]] = {
    "confidence": _write_confidence,
    "distances": _write_distances,
    "details": _write_details,
    "translation": _write_translation,
}


def write_product(
    alignment: Alignment, product: str, stream: BinaryIO, beside: Collection[str] = ()
) -> list[str]:
    """Writes one product: a format's name, "tree", or one of the extras above. Returns warnings.

    `beside` has the other products of the run, so that a tree can have its alignment's names.
    """
    if product == "tree":
        return _write_tree(alignment, stream, is_beside_nexus="nexus" in beside)
    if product in _EXTRAS:
        return _EXTRAS[product](alignment, stream)
    return write_format(alignment, stream, product)


def save_products(alignment: Alignment, targets: Mapping[str, PathLike]) -> list[str]:
    """Writes each product to its path, but replaces none until all are whole. Returns warnings."""
    warnings = []
    with Outputs() as outputs:
        for product, path in targets.items():
            check_writable(path)
            with outputs.open(path) as stream:
                warnings += write_product(alignment, product, stream, targets)
    return warnings
