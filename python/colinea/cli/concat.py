"""colinea concat"""

import argparse

from colinea.cli.options import (
    add_quiet_option,
    add_target_options,
    add_type_option,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.editing.concat import concatenate
from colinea.editing.genes import list_genes
from colinea.editing.partitions import format_partitions
from colinea.editing.suffixes import output_format
from colinea.io.streams import Outputs
from colinea.io.targets import check_targets
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("inputs", nargs="+", metavar="IN", help="an alignment for each gene, or folders of them")
    add_target_options(parser)
    about = "write each gene's columns: as NEXUS if FILE ends in .nex, or else in RAxML's layout"
    add("--partitions", metavar="FILE", help=about)
    about = "finds the taxon in a header, as its first group if it has one; default: the first word"
    add("--taxon", metavar="REGEX", help=about)
    add("--codon", action="store_true", help="give each codon position of a gene a partition")
    add_type_option(parser)
    add_quiet_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Writes the supermatrix and its partitions."""
    format = output_format(arguments.format, arguments.output)
    require_one_stdin(*arguments.inputs)
    genes, warnings = list_genes(arguments.inputs)
    targets = filter(None, [arguments.output, arguments.partitions])
    check_targets(*targets, inputs=[gene.source for gene in genes])
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime(1, terminal.progress)
        joined = concatenate(genes, arguments.taxon, arguments.codon, arguments.type, runtime)
    terminal.warn([*warnings, *joined.warnings])
    with Outputs() as outputs:
        if arguments.partitions:
            with outputs.open(arguments.partitions) as stream:
                stream.write(format_partitions(joined.details["partitions"], arguments.partitions))
        terminal.warn(save_products(joined, {format: arguments.output}))
    return 0
