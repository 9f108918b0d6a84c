"""colinea batch"""

import argparse
from contextlib import closing
from pathlib import Path

from colinea.batch.plan import plan_jobs
from colinea.batch.run import run_jobs
from colinea.cli.options import add_method_options, add_run_options, chosen_method
from colinea.cli.terminal import Terminal
from colinea.data.errors import InputError
from colinea.data.runtime import Runtime
from colinea.io.streams import check_writable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="IN", help="files, or folders of them"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="DIR",
        help="gets one FAMILY.fa per input",
    )
    add_method_options(parser)
    add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    method = chosen_method(arguments)
    jobs = plan_jobs(arguments.inputs, arguments.output)
    failures = 0
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        arguments.output.mkdir(parents=True, exist_ok=True)
        check_writable(jobs[0].target)
        with closing(run_jobs(jobs, method, arguments.type, runtime.threads)) as outcomes:
            for done, outcome in enumerate(outcomes, 1):
                for warning in outcome.warnings:
                    terminal.say("warning", warning)
                if outcome.error:
                    terminal.say("error", outcome.error)
                    failures += 1
                runtime.report("families", done, len(jobs))
    if failures:
        raise InputError(f"{failures} of {len(jobs)} families failed")
    return 0
