"""The files that can be made of an alignment."""

from collections.abc import Callable, Mapping
from typing import BinaryIO

from colinea.data.alignment import Alignment
from colinea.io.formats import write_format
from colinea.io.streams import Outputs, PathLike, check_writable, encode_text
from colinea.pipeline.estimates import with_confidence, with_tree


def _write_tree(alignment: Alignment, stream: BinaryIO) -> list[str]:
    from colinea.io.newick import format_newick, quoted_labels

    tree = with_tree(alignment).tree
    assert tree is not None
    stream.write(encode_text(format_newick(tree, quoted_labels(alignment.records.names))))
    return []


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


_EXTRAS: Mapping[str, Callable[[Alignment, BinaryIO], list[str]]] = {
    "tree": _write_tree,
    "confidence": _write_confidence,
    "distances": _write_distances,
    "details": _write_details,
}


def write_product(alignment: Alignment, product: str, stream: BinaryIO) -> list[str]:
    """A product is a format's name, or one of the extras above. Returns warnings."""
    if product in _EXTRAS:
        return _EXTRAS[product](alignment, stream)
    return write_format(alignment, stream, product)


def save_products(alignment: Alignment, targets: Mapping[str, PathLike]) -> list[str]:
    """No file is replaced until all are written. Returns warnings."""
    warnings = []
    with Outputs() as outputs:
        for product, path in targets.items():
            check_writable(path)
            with outputs.open(path) as stream:
                warnings += write_product(alignment, product, stream)
    return warnings
