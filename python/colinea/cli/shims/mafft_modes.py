"""MAFFT's ways to align: afresh, by adding to an alignment, and around several alignments."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from colinea.cli.shims.call import align_afresh, extender_of
from colinea.cli.shims.mafft import MafftCall
from colinea.cli.shims.mafft_input import (
    read_alignment,
    read_groups,
    read_records,
    read_rows,
    without_stops,
)
from colinea.data.alignment import Alignment
from colinea.data.alphabets import PROTEIN
from colinea.data.records import Records
from colinea.io.sources import stream_records
from colinea.pipeline.estimates import with_tree
from colinea.pipeline.options import Constraint

_SEED_PREFIX = "_seed_"


def align_by_mode(call: MafftCall) -> Alignment:
    """Reads the call's inputs and aligns them. Rows are in MAFFT's input order."""
    assert call.input
    if call.add:
        return _add(call, read_alignment(call.input, call.keeps_symbols), call.add)
    if call.merge:
        first, second = (read_alignment(p, call.keeps_symbols) for p in (call.input, call.merge))
        return extender_of(call, first).merge(second)
    if call.groups_file:
        return _merge(call, call.input, call.groups_file)
    if call.seeds:
        return _align_with_seeds(call, call.input)
    tree = None
    if call.merges_file:
        from colinea.io.mafft import read_merges

        tree = read_merges(call.merges_file)
    return align_afresh(call, read_records(call.input, call.keeps_symbols), tree)


def _without_empty_columns(alignment: Alignment) -> Alignment:
    return replace(alignment, layout=alignment.layout.without_empty_columns())


def _add(call: MafftCall, given: Alignment, path: str) -> Alignment:
    if not call.keep_length:
        given = _without_empty_columns(given)
    extender = extender_of(call, given)
    batches: Iterable[Records]
    if call.keep_length and not call.keeps_symbols:
        batches = map(without_stops, stream_records(path))
    else:
        batches = [read_records(path, call.keeps_symbols)]
    if call.most_ambiguous < 1:
        batches = _unambiguous(call, batches, extender.type == "protein")
    if call.keep_length:
        if parts := list(extender.place(batches)):
            alignment = extender.gather(parts)
            if count := len(alignment.details["deleted"]):
                call.warn(f"deleted {count:,} insertions to keep the length; --mapout says where")
            return alignment
    elif kept := list(batches):
        return extender.add(kept[0])
    details = {"old_rows": len(given), "deleted": []}
    return with_tree(replace(given, type=extender.type, details=details))


def _unambiguous(
    call: MafftCall, batches: Iterable[Records], is_protein: bool
) -> Iterator[Records]:
    """Leaves out each record that has more ambiguous residues than --maxambiguous allows."""
    definite = PROTEIN.definite.encode() if is_protein else b"ACGTU"
    removed = 0
    for batch in batches:
        ambiguous = [len(each.upper().translate(None, definite)) for each in batch.residues]
        shares = np.array(ambiguous) / batch.lengths.clip(1)
        if kept := np.flatnonzero(shares <= call.most_ambiguous).tolist():
            # The maps of --mapout find a row by its place among those that are kept.
            yield replace(batch.take(kept), preceding=batch.preceding - removed)
        removed += len(batch) - len(kept)
    if removed:
        call.warn(f"removed {removed:,} sequences that are past --maxambiguous")


def _whole(alignment: Alignment, records: Sequence[int]) -> Constraint:
    """MAFFT keeps every column, whatever its case."""
    upper = replace(alignment.records, residues=[r.upper() for r in alignment.records.residues])
    return Constraint(replace(alignment, records=upper), records)


def _merge(call: MafftCall, path: str, groups_path: str) -> Alignment:
    rows = read_rows(path, call.keeps_symbols)
    groups = [group for group in read_groups(groups_path, len(rows.names)) if len(group) > 1]
    constraints = [_whole(rows.alignment(group), group) for group in groups]
    return align_afresh(call, rows.records(), constraints=constraints)


def _align_with_seeds(call: MafftCall, path: str) -> Alignment:
    parts: list[Records] = []
    constraints = []
    for seed_path in call.seeds:
        seed, first = read_alignment(seed_path, call.keeps_symbols), sum(map(len, parts))
        parts.append(replace(seed.records, names=[_SEED_PREFIX + name for name in seed.names]))
        constraints.append(_whole(seed, range(first, first + len(seed))))
    # MAFFT's manual gives /dev/null as the input where there are only seeds.
    if (rows := read_rows(path, call.keeps_symbols)).names:
        parts.append(rows.records())
    return align_afresh(call, reduce(Records.followed_by, parts), constraints=constraints)
