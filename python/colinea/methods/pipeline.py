"""What happens around every method, and so keeps the contract for all of them."""

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.machine import require_memory
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type
from colinea.methods.base import Method, Result
from colinea.stages.distinct import Selection, select_all, select_distinct
from colinea.stages.strands import reversed_strands


def align_records(
    records: Records, method: Method, sequence_type: SequenceType | None, runtime: Runtime
) -> Alignment:
    sequence_type = sequence_type or detect_type(records)
    method = method.prepared_for(records)
    select = select_distinct if method.ignores_order else select_all
    selection = select(records, alphabet_of(sequence_type))
    family = selection.family
    warnings = _warn_of_empty_records(records)
    if len(family) < 2:
        result = Result(_ungapped(family))
    else:
        work = (
            f"{records.source}: aligning {len(family):,} sequences of up to "
            f"{family.lengths.max():,} residues"
        )
        require_memory(method.memory_needed(family, runtime.threads), work)
        if sequence_type != "protein":
            warnings += _warn_of_reversed_strands(records, selection)
        result = method.align(family, runtime)
    alternatives = tuple(
        Alignment(records, selection.restore(layout), sequence_type)
        for layout in result.alternatives
    )
    layout = selection.restore(result.layout)
    return Alignment(records, layout, sequence_type, tuple(warnings), alternatives, result.details)


def _ungapped(family: Family) -> Layout:
    return Layout(np.arange(len(family.codes), dtype=np.int32), family.starts, len(family.codes))


def _warn_of_empty_records(records: Records) -> list[str]:
    empty = np.flatnonzero(np.diff(records.starts) == 0).tolist()
    return [f"{records.describe(*empty)}: no residues, so the row is all gaps"] if empty else []


def _warn_of_reversed_strands(records: Records, selection: Selection) -> list[str]:
    """Names the smaller of the two groups or, on a tie, the one without the first record."""
    present = np.flatnonzero(selection.origins < len(selection.family))
    is_reversed = reversed_strands(selection.family)[selection.origins[present]]
    if (2 * is_reversed.sum(), is_reversed[0]) > (len(present), False):
        is_reversed = ~is_reversed
    odd = present[is_reversed].tolist()
    cause = "looks like the reverse complement of the others, and was aligned as given"
    return [f"{records.describe(*odd)}: {cause}"] if odd else []
