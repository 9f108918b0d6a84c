"""colinea train"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from colinea.cli.options import add_run_options
from colinea.cli.terminal import Terminal
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.errors import ColineaError, InputError, OptionError
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import alphabet_of, detect_type
from colinea.evidence.context import load_model
from colinea.io.sources import load_records
from colinea.io.targets import check_targets
from colinea.models.context import shipped_model
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.training.distillation import Distillation
from colinea.training.recipes import RECIPES, Recipe
from colinea.training.references import Reference, load_references, split_by_group
from colinea.training.validate import validate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    about = "alignments, tables of pairs (.tsv), or folders of them"
    add("references", nargs="+", type=Path, metavar="REF", help=about)
    add("-o", "--output", required=True, metavar="MODEL", help="use it with --set model=MODEL")
    add("--recipe", choices=RECIPES, help="default: protein or nucleotide, by the type")
    about = "sequences without references, on which the model learns from a teacher"
    add("--unlabelled", type=Path, metavar="SEQUENCES", help=about)
    add("--teacher", metavar="MODEL", help="default: that of --method deep --set large=true")
    about = "alignments of whole proteins, which give the recipe's `taught` share of the pairs"
    add("--families", nargs="+", type=Path, metavar="ALIGNMENTS", help=about)
    add("--start", metavar="MODEL", help="begin from its weights; default: random ones")
    about = "change a setting of the recipe; may be repeated"
    add("--set", action="append", default=[], metavar="NAME=VALUE", help=about)
    add_run_options(parser)


def _chosen_recipe(arguments: argparse.Namespace, alphabet: Alphabet) -> Recipe:
    recipe = RECIPES[arguments.recipe or ("protein" if alphabet is PROTEIN else "nucleotide")]
    recipe = recipe.changed({"seed": arguments.seed} | recipe.parse(arguments.set))
    if recipe.language_model and alphabet is not PROTEIN:
        raise OptionError("a language model reads proteins, and these references are DNA or RNA")
    if arguments.teacher and not arguments.unlabelled:
        raise OptionError("--teacher needs --unlabelled, the sequences that it teaches on")
    return recipe


def _distillation(
    arguments: argparse.Namespace, alphabet: Alphabet, runtime: Runtime
) -> Distillation:
    if arguments.teacher:
        teacher = load_model(arguments.teacher, alphabet)
    elif alphabet is PROTEIN:
        teacher = shipped_model("deep_large")
    else:
        raise OptionError("deep teaches proteins only; name another model with --teacher")
    records = load_records(arguments.unlabelled)
    if alphabet_of(arguments.type or detect_type(records)) is not alphabet:
        raise InputError(f"{arguments.unlabelled}: is not of the references' type")
    return Distillation(select_distinct(encode_all(records, alphabet)).family, teacher, runtime)


def _families(arguments: argparse.Namespace, alphabet: Alphabet) -> list[Reference]:
    families, found = load_references(arguments.families, arguments.type)
    if found is not alphabet:
        raise InputError(f"{arguments.families[0]}: is not of the references' type")
    return families


def run(arguments: argparse.Namespace) -> int:
    """Fits a model, saves it, and reports its accuracy on the held-out references."""
    if not find_spec("torch"):
        raise ColineaError(
            'training needs PyTorch; in Colinea\'s folder, run: pip install ".[train]"'
        )
    from colinea.training.fit import fit

    inputs = (
        *arguments.references,
        arguments.unlabelled,
        arguments.teacher,
        arguments.start,
        *(arguments.families or ()),
    )
    check_targets(arguments.output, inputs=inputs)
    references, alphabet = load_references(arguments.references, arguments.type)
    recipe = _chosen_recipe(arguments, alphabet)
    fitted_to, held_out = split_by_group(references, recipe.held_out)
    if not fitted_to:
        raise InputError("every reference was held out; give more, or use --set held_out=0")
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        distillation = _distillation(arguments, alphabet, runtime) if arguments.unlabelled else None
        families = _families(arguments, alphabet) if arguments.families else None
        start = load_model(arguments.start, alphabet) if arguments.start else None
        model = fit(fitted_to, alphabet, recipe, runtime, distillation, families, start)
    model.save(arguments.output)
    print(f"fitted to {len(fitted_to):,} references; {len(held_out):,} held out")
    if held_out:
        for kind, shares in validate(model, held_out, recipe, Runtime()).items():
            figures = ", ".join(f"{name} {share:.1%}" for name, share in shares.items())
            print(f"core matches found in {kind} held-out pairs: {figures}")
    return 0
