"""colinea explore"""

import argparse
from pathlib import Path

from colinea.batch.explore import Exploration, choose_strategies, explore_records
from colinea.cli.options import (
    add_run_options,
    add_scheduler_option,
    parse_settings,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.alignment import Alignment
from colinea.data.runtime import Runtime
from colinea.evaluation.matching import match_records
from colinea.evaluation.reference import Scores
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_alignment, load_records
from colinea.io.streams import Outputs, check_writable
from colinea.io.targets import check_targets
from colinea.methods.strategy import Strategy

_BEST, _RANKING = "best.fa", "ranking.tsv"
_MEASURES = ("sp", "tc", "developer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("input", metavar="IN", help="any known format, compressed or not; - for stdin")
    about = f"gets STRATEGY.fa for each, {_BEST} and {_RANKING}"
    add("-o", "--output", required=True, type=Path, metavar="DIR", help=about)
    about = "names or patterns, such as F.NJ.P,'*.UPGMA.C*'; may be repeated; default: all 80"
    add("-s", "--strategies", action="append", metavar="LIST", help=about)
    add("--ref", metavar="REF", help="score each against this; it does not change the ranking")
    about = "change a setting of every strategy; may be repeated"
    add("--set", action="append", default=[], metavar="NAME=VALUE", help=about)
    add_run_options(parser, seed=False)
    add_scheduler_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Aligns one family by each chosen strategy, and writes the alignments and their ranking."""
    settings = parse_settings(arguments.set, Strategy())
    strategies = choose_strategies(arguments.strategies or "*", settings)
    require_one_stdin(arguments.input, arguments.ref)
    records = load_records(arguments.input)
    reference = load_alignment(arguments.ref) if arguments.ref else None
    if reference:
        # One of other sequences, or with nothing to assess, is refused before the work is done.
        match_records(records, reference.records)
        Scores(reference, reference)
    names = [_BEST, _RANKING, *(f"{name}.fa" for name in strategies)]
    _check_targets(arguments.output, names, [arguments.input, arguments.ref])
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        result = explore_records(records, strategies, arguments.type, runtime, arguments.scheduler)
    terminal.warn(result.best.warnings)
    _save(result, _ranking(result, reference), arguments.output)
    return 0


def _check_targets(folder: Path, names: list[str], inputs: list[str | None]) -> None:
    if folder.exists():
        check_targets(*(folder / name for name in names), inputs=inputs)
    else:
        check_writable(next(path for path in (folder, *folder.parents) if path.parent.exists()))


def _ranking(result: Exploration, reference: Alignment | None) -> str:
    lines = [["rank", "strategy", "agreement", "columns", *(_MEASURES if reference else ())]]
    for rank, (name, alignment) in enumerate(result.alignments.items(), 1):
        lines.append([str(rank), name, f"{result.agreement[name]:.6f}", str(alignment.width)])
        if reference:
            scores = Scores(alignment, reference)
            values = (getattr(scores, measure) for measure in _MEASURES)
            lines[-1] += ["" if value is None else f"{value:.6f}" for value in values]
    return "".join("\t".join(line) + "\n" for line in lines)


def _save(result: Exploration, ranking: str, folder: Path) -> None:
    """No file is replaced until all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {f"{name}.fa": alignment for name, alignment in result.alignments.items()}
    with Outputs() as outputs:
        with outputs.open(folder / _RANKING) as stream:
            stream.write(ranking.encode())
        for name, alignment in (files | {_BEST: result.best}).items():
            with outputs.open(folder / name) as stream:
                write_fasta(alignment, stream)
