"""colinea align"""

import argparse
from pathlib import Path

from colinea.cli.options import (
    add_alignment_options,
    add_method_options,
    add_output_options,
    add_run_options,
    add_translation_option,
    chosen_method,
    chosen_options,
    chosen_targets,
    require_one_stdin,
    setting_files,
)
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.io.formats import FORMATS, write_format
from colinea.io.sources import load_records, load_tree
from colinea.io.streams import Outputs
from colinea.io.targets import check_distinct, check_targets
from colinea.pipeline.align import align_records
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument(
        "input", metavar="IN", help="any known format, compressed or not; - for stdin"
    )
    add_output_options(parser)
    add_method_options(parser)
    add_run_options(parser)
    add_alignment_options(parser)
    add_translation_option(parser)
    parser.add_argument("--tree-in", metavar="FILE", help="a guide tree to follow, in Newick")
    about = "write the ranked alignments of a method that gives several, as DIR/1.fa, 2.fa ..."
    parser.add_argument("--alternatives", type=Path, metavar="DIR", help=about)


def run(arguments: argparse.Namespace) -> int:
    """Aligns the input, and writes the alignment and whatever else was asked for."""
    method, targets = chosen_method(arguments), chosen_targets(arguments)
    require_one_stdin(arguments.input, arguments.tree_in)
    inputs = arguments.input, arguments.tree_in, *setting_files(arguments)
    check_targets(*targets.values(), inputs=inputs)
    options = chosen_options(arguments, load_tree(arguments.tree_in) if arguments.tree_in else None)
    if arguments.alternatives:
        arguments.alternatives.mkdir(parents=True, exist_ok=True)
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        records = load_records(arguments.input)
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
