"""What happens around every method, and so keeps the contract for all of them."""

from dataclasses import replace
from functools import partial

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.methods.estimates import ONE_LEAF, confidence_of, with_tree
from colinea.methods.memory import threads_that_fit
from colinea.methods.options import Options
from colinea.stages.distinct import select_all, select_distinct

_DEFAULTS = Options()


def align_records(
    records: Records,
    method: Method,
    sequence_type: SequenceType | None,
    runtime: Runtime,
    options: Options = _DEFAULTS,
) -> Alignment:
    sequence_type = sequence_type or detect_type(records)
    warnings = warn_of_empty_records(records)
    flipped: list[int] = []
    if alphabet_of(sequence_type) is not alphabet_of("protein"):
        from colinea.methods.directions import check_directions

        records, flipped, notes = check_directions(
            records, sequence_type, options.adjust_direction, runtime
        )
        warnings += notes
    tree = _given_tree(options, records)
    if options.genetic_code is None:
        alignment = _align(records, method, sequence_type, runtime, tree)
    else:
        alignment = _align_codons(records, method, sequence_type, runtime, tree, options)
    alignment = replace(alignment, warnings=(*warnings, *alignment.warnings), flipped=(*flipped,))
    return arrange(alignment, options)


def _given_tree(options: Options, records: Records) -> Tree | None:
    if options.tree is None:
        return None
    if not isinstance(options.tree, Tree):
        from colinea.io.newick import tree_over

        return tree_over(options.tree, records)
    if (leaves := options.tree.leaf_count) != len(records):
        raise InputError(
            f"{records.source}: has {len(records)} records, but the tree {leaves} leaves"
        )
    return options.tree


def arrange(alignment: Alignment, options: Options) -> Alignment:
    """Masks columns and orders rows, as asked. Alternatives keep all their columns."""
    alternatives = alignment.alternatives
    if options.mask_below and len(alignment) > 1:
        is_kept = alignment.column_confidence >= options.mask_below
        if options.genetic_code is not None:
            is_kept = is_kept[::3].repeat(3)[: alignment.width]
        alignment = alignment[:, is_kept]
        if not alignment.width:
            note = f"{alignment.records.source}: no column has a confidence of {options.mask_below}"
            alignment = replace(alignment, warnings=(*alignment.warnings, note))
    if options.order == "tree" and alignment.tree is not None:
        rows = _leaves_in_order(alignment.tree)
        alignment, alternatives = alignment[rows], tuple(each[rows] for each in alternatives)
    return replace(alignment, alternatives=alternatives) if alternatives else alignment


def _leaves_in_order(tree: Tree) -> list[int]:
    """From left to right, as Newick lists them."""
    leaves, pending = [], [tree.root]
    while pending:
        if (node := pending.pop()) < tree.leaf_count:
            leaves.append(node)
        else:
            pending += tree.children(node)[::-1]
    return leaves


def _align(
    records: Records,
    method: Method,
    sequence_type: SequenceType,
    runtime: Runtime,
    tree: Tree | None,
) -> Alignment:
    method = method.prepared_for(records)
    select = select_distinct if method.ignores_order else select_all
    selection = select(records, alphabet_of(sequence_type))
    family = selection.family
    if len(family) < 2:
        result = Result(_ungapped(family), ONE_LEAF)
    else:
        threads = threads_that_fit(method, family, runtime.threads, records.source)
        runtime = runtime if threads == runtime.threads else replace(runtime, threads=threads)
        result = method.align(family, runtime, tree and selection.reduce_tree(tree))
    alternatives = tuple(
        Alignment(records, selection.restore(layout), sequence_type)
        for layout in result.alternatives
    )
    alignment = Alignment(
        records,
        selection.restore(result.layout),
        sequence_type,
        alternatives=alternatives,
        details=result.details,
        find_confidence=partial(confidence_of, selection, result, runtime.threads),
    )
    if tree:
        return replace(alignment, find_tree=partial(Tree, tree.joins, tree.branch_lengths))
    if result.tree:
        return replace(alignment, find_tree=partial(selection.restore_tree, result.tree))
    return with_tree(alignment)


def _align_codons(
    records: Records,
    method: Method,
    sequence_type: SequenceType,
    runtime: Runtime,
    tree: Tree | None,
    options: Options,
) -> Alignment:
    from colinea.stages.codons import translate

    if sequence_type == "protein":
        raise InputError(f"{records.source}: looks like protein, but --codon needs DNA or RNA")
    assert options.genetic_code is not None
    translation = translate(records, options.genetic_code, runtime)
    proteins = _align(translation.proteins, method, "protein", runtime, tree)

    def as_codons(each: Alignment) -> Alignment:
        return Alignment(records, translation.spread(each.layout), sequence_type)

    return replace(
        as_codons(proteins),
        warnings=translation.warnings,
        alternatives=tuple(map(as_codons, proteins.alternatives)),
        details={**proteins.details, "translation": proteins},
        find_tree=proteins.find_tree,
        find_confidence=partial(translation.spread_confidence, proteins),
    )


def _ungapped(family: Family) -> Layout:
    return Layout(np.arange(len(family.codes), dtype=np.int32), family.starts, len(family.codes))


def warn_of_empty_records(records: Records) -> list[str]:
    empty = np.flatnonzero(records.lengths == 0).tolist()
    return [f"{records.describe(*empty)}: no residues, so the row is all gaps"] if empty else []
