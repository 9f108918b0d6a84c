"""The paper's features of a family. Its other two are the benchmark subset and the method."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from colinea.data.annotations import Annotation
from colinea.data.records import Records
from colinea.data.sequence_type import SequenceType
from colinea.evaluation.matching import identifier

# The paper swaps the labels of the first two.
_RESIDUE_CLASSES = {
    "polar": b"STCNQ",
    "non-polar": b"GAPVLIM",
    "basic": b"KRH",
    "aromatic": b"FWY",
    "acidic": b"DE",
}
_ONTOLOGIES = {"function terms": "F", "component terms": "C", "process terms": "P"}


def sequence_features(records: Records, kind: SequenceType) -> dict[str, float]:
    """Computes a family's features from its sequences alone.

    Counts and lengths are taken as logarithms, since they span orders of magnitude.
    """
    lengths = np.diff(records.starts)
    lengths = lengths[lengths > 0]
    counts = np.bincount(np.frombuffer(b"".join(records.residues).upper(), np.uint8), minlength=128)
    classes = _RESIDUE_CLASSES if kind == "protein" else {"GC": b"GC"}
    return {
        "sequences": float(np.log(len(lengths))),
        "mean length": float(np.log(lengths.mean())),
        # From 0 to 1: the variance over the mean square.
        "length variance": float(lengths.var() / (lengths.var() + lengths.mean() ** 2)),
    } | {name: counts[list(letters)].sum() / lengths.sum() for name, letters in classes.items()}


def matching_annotations(records: Records, entries: Iterable[Annotation]) -> list[Annotation]:
    """Finds the records' annotations, where they have one.

    A header may be like sp|P12345|NAME_HUMAN/1-99.
    """
    by_name = {name.upper(): entry for entry in entries for name in entry.names if name}
    found = []
    for header in records.names:
        name = identifier(header).upper()
        words = (name, *name.partition("/")[0].split("|"))
        found += [
            by_name[w] for word in words for w in (word, word.partition(".")[0]) if w in by_name
        ][:1]
    return found


def annotation_features(annotations: Sequence[Annotation], count: int) -> dict[str, float]:
    """Computes a family's features from its annotations, each per sequence of `count`.

    A sequence without an annotation adds nothing.
    """

    def shared(items: Iterable[Iterable[object]]) -> int:
        """Summed over the pairs of sequences."""
        holders = Counter(item for each in items for item in set(each))
        return sum(n * (n - 1) // 2 for n in holders.values())

    terms = [term for each in annotations for term in each.go_terms]
    totals = {
        "helix": sum(each.helix for each in annotations),
        "strand": sum(each.strand for each in annotations),
        "transmembrane": sum(each.transmembrane for each in annotations),
        "domains": sum(len(each.domains) for each in annotations),
        "shared domains": shared(each.domains for each in annotations),
        "GO terms": len(terms),
        **{name: sum(t[0] == ontology for t in terms) for name, ontology in _ONTOLOGIES.items()},
        "shared GO terms": shared(each.go_terms for each in annotations),
        "structures": sum(len(each.structures) for each in annotations),
        "with a structure": sum(bool(each.structures) for each in annotations),
        "shared structures": shared(each.structures for each in annotations),
    }
    return {name: total / count for name, total in totals.items()}


ANNOTATION_FEATURES = frozenset(annotation_features([], 1))
