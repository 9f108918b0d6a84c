"""What happens around every method, and so keeps the contract for all of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.selection import Selection
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type
from colinea.data.tracks import PAIRING, TIES, Tracks
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.methods.registry import resolve_method
from colinea.pipeline.apart import set_outliers_apart
from colinea.pipeline.duplicates import encode_all, select_all, select_distinct
from colinea.pipeline.estimates import ONE_LEAF, confidence_of, with_tree
from colinea.pipeline.knowledge import shared_with_copies, structure_tracks
from colinea.pipeline.memory import runtime_that_fits
from colinea.pipeline.options import Constraint, Options
from colinea.pipeline.strands import Oriented, orient

if TYPE_CHECKING:
    from colinea.data.markup import Markup
    from colinea.pipeline.constraints import Constraints

_DEFAULTS = Options()


def align_records(
    records: Records,
    method: Method,
    sequence_type: SequenceType | None,
    runtime: Runtime,
    options: Options = _DEFAULTS,
    warn: Callable[[Sequence[str]], None] = lambda warnings: None,
) -> Alignment:
    """Aligns records by a method: orients them, removes duplicates, checks memory, and restores.

    `warn` gets the result's warnings as they arise: those about the input before the long work.
    """
    sequence_type = sequence_type or detect_type(records)
    alphabet, given = alphabet_of(sequence_type), options.constraints
    if options.genetic_code is not None and given and given[0].alignment.known_type() == "protein":
        given = ()  # they are of the translations
    constraints = _constraints(given, records, alphabet)
    oriented = orient(records, sequence_type, options, runtime, constraints=constraints)
    if sequence_type != "protein":
        from colinea.pipeline.circles import settle_circles

        oriented = settle_circles(oriented, options.rotate, runtime)
    elif options.rotate:
        raise InputError(f"{records.source}: looks like protein, but --rotate needs DNA or RNA")
    early = (*warn_of_empty_records(records), *oriented.warnings)
    warn(early)
    tree = _given_tree(options, records)
    if options.genetic_code is None:
        known = structure_tracks(records, alphabet, method, options)
        tracks = {**oriented.follow(method.tracks_for(records)), **known}
        if constraints:
            tracks |= constraints.ties(records, *constraints.tied_residues(oriented))
        alignment = _align(oriented.records, tracks, method, sequence_type, runtime, tree)
    else:
        alignment = _align_codons(
            oriented, constraints, method, sequence_type, runtime, tree, options
        )
    alignment = replace(alignment, warnings=(*early, *alignment.warnings), flipped=oriented.flipped)
    if options.rotate:
        offsets = {str(index + 1): offset for index, offset in oriented.rotated}
        alignment = replace(alignment, details={**alignment.details, "rotated": offsets})
    alignment = arrange(alignment, options)
    warn(alignment.warnings[len(early) :])
    return alignment


def _constraints(
    given: Sequence[Constraint], records: Records, alphabet: Alphabet
) -> "Constraints | None":
    if not given:
        return None
    from colinea.pipeline.constraints import Constraints

    return Constraints(given, records, alphabet)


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
    alternatives, details = alignment.alternatives, dict(alignment.details)
    translation = details.get("translation")
    if options.mask_below and len(alignment) > 1:
        is_kept = alignment.column_confidence >= options.mask_below
        if translation:
            first, codons = details["first_codon_column"] // 3, is_kept[::3]
            translation = translation[:, codons[first : first + translation.width]]
            details["first_codon_column"] = 1  # untranslated ends have no confidence, so they go
            is_kept = codons.repeat(3)[: alignment.width]
        alignment = alignment[:, is_kept]
        if not alignment.width:
            note = f"{alignment.records.source}: no column has a confidence of {options.mask_below}"
            alignment = replace(alignment, warnings=(*alignment.warnings, note))
    if options.order == "tree" and alignment.tree is not None:
        rows = alignment.tree.leaves_in_order()
        alignment, alternatives = alignment[rows], tuple(each[rows] for each in alternatives)
        translation = translation and translation[rows]
    if translation:
        alignment = replace(alignment, details=details | {"translation": translation})
    return replace(alignment, alternatives=alternatives) if alternatives else alignment


def align_family(
    whole: Family, method: Method, runtime: Runtime, source: str, tree: Tree | None = None
) -> tuple[Selection, Result]:
    """Runs a method on the sequences that it should see, if it fits in memory."""
    selection = select_distinct(whole) if method.ignores_order else select_all(whole)
    del whole  # as large as the selection, and not needed while aligning
    family = selection.family
    if len(family) > 1:
        runtime = runtime_that_fits(method, family, runtime, source)
    family = method.enrich(family, runtime)
    selection = selection._replace(family=family)
    if len(family) < 2:
        return selection, Result(_ungapped(family), ONE_LEAF)
    return selection, method.align(family, runtime, tree and selection.reduce_tree(tree))


def _align(
    records: Records,
    tracks: Tracks,
    method: Method,
    sequence_type: SequenceType,
    runtime: Runtime,
    tree: Tree | None,
) -> Alignment:
    alphabet = alphabet_of(sequence_type)
    tracks = shared_with_copies(tracks, records, alphabet)
    selection, result = align_family(
        encode_all(records, alphabet, tracks), method, runtime, records.source, tree
    )
    result, warnings = set_outliers_apart(records, selection, result, method, tree, runtime)
    if TIES in tracks:
        from colinea.engine.ties import enforce_ties

        enforce = partial(enforce_ties, selection.family, runtime=runtime.without_progress())
        best, *others = map(enforce, (result.layout, *result.alternatives))
        result = replace(result, layout=best, alternatives=tuple(others))
    alternatives = tuple(
        Alignment(records, selection.restore(layout), sequence_type)
        for layout in result.alternatives
    )
    alignment = Alignment(
        records,
        selection.restore(result.layout),
        sequence_type,
        warnings=warnings,
        alternatives=alternatives,
        details=result.details,
        find_confidence=partial(confidence_of, selection, result, runtime.threads),
        annotation=_annotation(selection.family, result.layout),
    )
    if tree:
        return replace(alignment, find_tree=partial(Tree, tree.joins, tree.branch_lengths))
    if result.tree:
        return replace(alignment, find_tree=partial(selection.restore_tree, result.tree))
    return with_tree(alignment)


def _annotation(family: Family, layout: Layout) -> "Markup | None":
    if PAIRING not in family.tracks or not len(family):
        return None
    from colinea.data.markup import Markup
    from colinea.engine.consensus_structure import consensus_structure

    return Markup(columns={"SS_cons": consensus_structure(family, layout)})


def _align_codons(
    oriented: Oriented,
    constraints: "Constraints | None",
    method: Method,
    sequence_type: SequenceType,
    runtime: Runtime,
    tree: Tree | None,
    options: Options,
) -> Alignment:
    from colinea.pipeline.codons import translate

    records = oriented.records
    if sequence_type == "protein":
        raise InputError(f"{records.source}: looks like protein, but --codon needs DNA or RNA")
    assert options.genetic_code is not None
    translation = translate(records, options.genetic_code, runtime)
    translated = translation.proteins
    known = structure_tracks(translated, PROTEIN, method, options)
    tracks = {**method.tracks_for(translated), **known}
    if constraints:
        bases, labels = constraints.tied_residues(oriented)
        residues = translation.residues_of(bases)
        tracks |= constraints.ties(translated, residues[residues >= 0], labels[residues >= 0])
    elif given := _constraints(options.constraints, translated, PROTEIN):
        tracks |= given.ties(translated, *given.tied_residues(Oriented(translated)))
    proteins = _align(translated, tracks, method, "protein", runtime, tree)

    def as_codons(each: Alignment) -> Alignment:
        align_ends = partial(align_by_default, runtime=runtime, source=records.source)
        codons = replace(translation.spread(each, align_ends), type=sequence_type)
        if constraints:
            constraints.require_kept_by_codons(codons.layout, bases, labels)
        return codons

    alternatives = tuple(
        Alignment(records, as_codons(each).layout, sequence_type) for each in proteins.alternatives
    )
    return replace(as_codons(proteins), alternatives=alternatives, find_tree=proteins.find_tree)


def align_by_default(family: Family, runtime: Runtime, source: str, **settings: Any) -> Layout:
    """Aligns sequences by the default method, for a step that needs an alignment of its own."""
    selection, result = align_family(family, resolve_method("auto", settings), runtime, source)
    return selection.restore(result.layout)


def _ungapped(family: Family) -> Layout:
    return Layout(np.arange(len(family.codes), dtype=np.int32), family.starts, len(family.codes))


def warn_of_empty_records(records: Records) -> list[str]:
    """A warning that names the records without residues, if there are any."""
    empty = np.flatnonzero(records.lengths == 0).tolist()
    return [f"{records.describe(*empty)}: no residues, so the row is all gaps"] if empty else []
