"""colinea align"""

import argparse
from dataclasses import replace
from pathlib import Path

from colinea.cli.options import (
    add_alignment_options,
    add_method_options,
    add_output_options,
    add_run_options,
    add_structures_option,
    add_translation_option,
    chosen_method,
    chosen_options,
    chosen_targets,
    require_one_stdin,
    setting_files,
)
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.data.tracks import PARTNERS
from colinea.io.files import listed_files
from colinea.io.formats import FORMATS, write_format
from colinea.io.sources import load_alignment, load_files, load_tree
from colinea.io.streams import Outputs
from colinea.io.targets import check_distinct, check_targets
from colinea.pipeline.align import align_records
from colinea.pipeline.options import Constraint
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    about = "any known format, compressed or not; a folder of PDB or mmCIF files; - for stdin"
    parser.add_argument("inputs", nargs="+", metavar="IN", help=about)
    add_output_options(parser)
    add_method_options(parser)
    add_run_options(parser)
    add_alignment_options(parser)
    add_translation_option(parser)
    about = "an alignment of some records or stretches, whose upper-case columns are kept"
    parser.add_argument(
        "--constraints", action="append", default=[], metavar="FILE", help=f"{about}; may repeat"
    )
    add_structures_option(parser)
    parser.add_argument("--tree-in", metavar="FILE", help="a guide tree to follow, in Newick")
    about = "write the ranked alignments of a method that gives several, as DIR/1.fa, 2.fa ..."
    parser.add_argument("--alternatives", type=Path, metavar="DIR", help=about)


def run(arguments: argparse.Namespace) -> int:
    """Aligns the input, and writes the alignment and whatever else was asked for."""
    method, targets = chosen_method(arguments), chosen_targets(arguments)
    require_one_stdin(*arguments.inputs, arguments.tree_in, *arguments.constraints)
    named = *arguments.inputs, *(arguments.structures or ())
    inputs = [arguments.tree_in, *arguments.constraints, *setting_files(arguments), *named]
    inputs += map(str, listed_files(list(map(Path, named))))
    check_targets(*targets.values(), inputs=inputs)
    options = chosen_options(arguments, load_tree(arguments.tree_in) if arguments.tree_in else None)
    constraints = [Constraint(load_alignment(path)) for path in arguments.constraints]
    options = replace(options, constraints=constraints, structures=arguments.structures)
    if arguments.alternatives:
        arguments.alternatives.mkdir(parents=True, exist_ok=True)
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        records = load_files(arguments.inputs)
        if PARTNERS in records.tracks and arguments.method != "rna":
            terminal.warn([f"{records.source}: has base pairs, which only --method rna uses"])
        if "distances" in targets:
            from colinea.pipeline.distances import require_room_for_distances

            require_room_for_distances(records)
        alignment = align_records(records, method, arguments.type, runtime, options, terminal.warn)
    format = next(iter(targets))
    ranked = {
        arguments.alternatives / f"{rank}{FORMATS[format].suffixes[0]}": each
        for rank, each in enumerate([alignment, *alignment.alternatives], 1)
        if arguments.alternatives
    }
    check_distinct([*targets.values(), *ranked], inputs)
    with Outputs() as outputs:
        for path, each in ranked.items():
            with outputs.open(path) as stream:
                write_format(each, stream, format)
        terminal.warn(save_products(alignment, targets))
    return 0
