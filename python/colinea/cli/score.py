"""colinea score"""

import argparse
import json

from colinea.data.errors import OptionError
from colinea.evaluation.reference import score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("test", metavar="TEST", help="the alignment to judge; - for stdin")
    parser.add_argument(
        "--ref", required=True, metavar="REF", help="the reference; only its upper case is assessed"
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with the counts too")


def run(arguments: argparse.Namespace) -> int:
    if arguments.test == arguments.ref == "-":
        raise OptionError("only one of TEST and REF can be standard input")
    scores = score(arguments.test, arguments.ref)
    print(
        json.dumps(scores.as_dict())
        if arguments.json
        else f"SP\t{scores.sp:.4f}\nTC\t{scores.tc:.4f}"
    )
    return 0
