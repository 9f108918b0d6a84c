"""colinea trim"""

import argparse

from colinea.cli.options import (
    add_codon_options,
    add_mask_option,
    add_run_options,
    add_target_options,
)
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.editing.criteria import Criteria
from colinea.editing.suffixes import output_format
from colinea.io.streams import Outputs
from colinea.io.targets import check_targets
from colinea.pipeline.options import code_in_use
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("input", metavar="IN", help="an alignment in any format; - for stdin")
    add_target_options(parser)
    parser.add_argument("--report", metavar="FILE", help="list what went, by original columns")
    add_mask_option(parser)
    add_codon_options(parser, "keep or remove whole codons")
    add_run_options(parser, seed=False)
    add_trimming_options(parser)


def add_trimming_options(parser: argparse.ArgumentParser) -> None:
    """Declares the options that `trim` and `batch` have, and `align` does not."""
    add = parser.add_argument_group("trimming").add_argument
    about = "remove columns in which a larger share of the rows are gaps"
    add("--max-gaps", type=float, default=1, metavar="F", help=about)
    about = "write X or N over less confident residues"
    add("--mask-residues-below", type=float, default=0, metavar="P", help=about)
    about = "remove rows with no detectable homology to the rest"
    add("--drop-outliers", action="store_true", help=about)
    about = "remove rows that have a smaller share of the consensus columns"
    add("--min-coverage", type=float, default=0, metavar="F", help=about)
    about = "remove rows that are more identical to a longer row that stays"
    add("--max-identity", type=float, default=1, metavar="F", help=about)
    about = "write NNN over stops, and gaps over frameshifted codons; implies --codon"
    add("--mask-stops", action="store_true", help=about)


def chosen_criteria(arguments: argparse.Namespace) -> Criteria:
    """Reads the options of trimming."""
    return Criteria(
        max_gaps=arguments.max_gaps,
        mask_below=arguments.mask_below,
        mask_residues_below=arguments.mask_residues_below,
        drop_outliers=arguments.drop_outliers,
        min_coverage=arguments.min_coverage,
        max_identity=arguments.max_identity,
        mask_stops=arguments.mask_stops,
        genetic_code=code_in_use(arguments.genetic_code, arguments.codon or arguments.mask_stops),
    )


def run(arguments: argparse.Namespace) -> int:
    """Trims the alignment, and writes it and the report."""
    # `batch` loads this module for its options, and seldom trims.
    from colinea.editing.convert import load_as
    from colinea.editing.trim import trim_alignment

    format, criteria = output_format(arguments.format, arguments.output), chosen_criteria(arguments)
    check_targets(arguments.output, *filter(None, [arguments.report]), inputs=[arguments.input])
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        given = load_as(arguments.input, arguments.type)
        trimmed, report = trim_alignment(given, criteria, runtime)
    terminal.warn(trimmed.warnings)
    if criteria == Criteria() and trimmed.shape == given.shape:
        terminal.say("warning", "nothing was trimmed; give a limit, such as --max-gaps 0.9")
    with Outputs() as outputs:
        if arguments.report:
            with outputs.open(arguments.report) as stream:
                report.write(stream)
        terminal.warn(save_products(trimmed, {format: arguments.output}))
    return 0
