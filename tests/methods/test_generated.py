"""The contract on generated inputs, with every method and option. `--inputs N` sets how many."""

import faulthandler
import random
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

import colinea
from awkward import LETTERS, awkward_family
from colinea.data.runtime import SIMD_TARGETS
from colinea.data.tracks import BACKBONE
from colinea.io.sources import load_records
from colinea.methods.registry import STRATEGIES
from oracles.contract import assert_sound, without_empty_columns
from proteins import backbone

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

SEEDS_PER_TEST = 100
SECONDS_OF_A_HANG = 600
MAIN_METHODS = {"auto": 36, "fast": 26, "accurate": 22}
WEIGHTS = MAIN_METHODS | {"amps": 3, "palign": 3, "probpfp": 2} | dict.fromkeys(STRATEGIES, 0.1)
# Each setting is given to a third of its method's inputs.
SETTINGS = {
    "auto": {"effort": [0, 1e-4], "easy": [0, 0.5, 1], "described": [1, 2], "unalign": [0.5]},
    "fast": {"seed": [1, 2], "gap_open": [30, 100], "gap_extend": [0, 1]},
    "accurate": {"unalign": [0.01, 0.9], "rounds": [1, 3], "refinements": [1, 3]},
    "amps": {"merging": ["single"], "ordering": ["nas", "identity"], "iterations": [1]},
    "palign": {"k": [1, 9], "free_ends": [True]},
    "probpfp": {"swarm": [False], "consistency_rounds": [0]},
}
# The same code, in less time.
SHORTENED = {"probpfp": {"particles": 2, "iterations": 2}, "amps": {"shuffles": 10}}


def pytest_generate_tests(metafunc):
    inputs = metafunc.config.getoption("--inputs")
    metafunc.parametrize("first_seed", range(0, inputs, SEEDS_PER_TEST))


def named(sequences, prefix="seq"):
    return [(f"{prefix}{k}", sequence) for k, sequence in enumerate(sequences)]


def with_flips(records, flipped, kind):
    complements = ("UGCA" if kind == "rna" else "TGCA") + "AYRMKVHDB"
    table = str.maketrans("ACGTURYKMBDHV" + "acgturykmbdhv", complements + complements.lower())
    if kind == "rna":
        table |= str.maketrans("Tt", "Aa")
    return [
        (name, text[::-1].translate(table) if k in flipped else text)
        for k, (name, text) in enumerate(records)
    ]


def random_tree(generator, records):
    nodes = [name for name, _ in records]
    while len(nodes) > 1:
        generator.shuffle(nodes)
        nodes.append(f"({nodes.pop()}:{generator.choice([0, 0.1, 5])},{nodes.pop()}:0)")
    return nodes[0] + ";"


def random_constraints(generator, records):
    """A few records that start together and have gaps anywhere, whatever their letters."""
    filled = [(name, text.upper()) for name, text in records if text[:1].isalpha()]
    if len(filled) < 2:
        return {}
    rows = {}
    for name, text in generator.sample(filled, min(len(filled), generator.randint(2, 5))):
        cut = generator.randint(1, len(text))
        rows[name] = text[:cut] + "-" * generator.randint(0, 9) + text[cut:]
    width = max(map(len, rows.values()))
    return {"constraints": [{name: row.ljust(width, "-") for name, row in rows.items()}]}


def holds(alignment, seed, flipped):
    rows = without_empty_columns([alignment[name].upper() for name in seed])
    is_flipped = alignment.names.index(next(iter(seed))) in flipped
    gaps = [[letter == "-" for letter in row[:: -1 if is_flipped else 1]] for row in rows]
    return gaps == [[x == "-" for x in row] for row in without_empty_columns([*seed.values()])]


def with_backbones(generator, records):
    """As if they were read from structure files, some of which have few residues or none."""
    loaded = load_records(records)
    track = np.ones((loaded.starts[-1], 4), np.float32)
    track[:, :3] = backbone(len(track), generator.randrange(99)) * generator.choice([0, 0.2, 1])
    track[generator.randint(0, len(track)) :] = 0
    loaded = replace(loaded, tracks={BACKBONE: track})
    return colinea.Alignment(loaded, None)


def check_align(generator, kind):
    [method] = generator.choices(list(WEIGHTS), list(WEIGHTS.values()))
    records = named(awkward_family(generator, kind, method in MAIN_METHODS))
    options = SHORTENED.get(method, {}) | {
        name: generator.choice(values)
        for name, values in SETTINGS.get(method, {}).items()
        if generator.random() < 1 / 3
    }
    if options.get("unalign") and method == "auto":
        options |= {"easy": 0, "effort": 1}  # with one cluster, it would be refused
    if kind != "protein":
        options |= {
            generator.choice(["adjust_direction", "keep_direction"]): generator.random() < 0.3,
            "codon": generator.random() < 0.2,
        }
    if 1 < len(records) < 100 and generator.random() < 0.1:
        options["tree"] = random_tree(generator, records)
    options |= {"method": method, "type": kind}
    given = records
    if generator.random() < 0.3 and not options.get("codon"):
        options |= random_constraints(generator, records)
    if method == "auto" and generator.random() < 0.3 and not options.get("codon"):
        if kind == "protein":
            given = with_backbones(generator, records)
        elif find_spec("RNA") and sum(len(text) for _, text in records) < 3000:
            options["method"] = "rna"
    alignment = colinea.align(given, threads=generator.choice([1, 1, 3]), **options)
    expected = with_flips(records, alignment.flipped, kind)
    assert not (options.get("keep_direction") and alignment.flipped)
    for ranked in (alignment, *alignment.alternatives):
        assert_sound(ranked, expected, options.get("codon", False))
        for seed in options.get("constraints", ()):
            assert holds(ranked, seed, alignment.flipped)

    match generator.randrange(20):
        case 0:
            confidence = alignment.confidence
            assert len(confidence) == sum(len(text) for _, text in records)
            assert (np.isnan(confidence) | ((confidence >= 0) & (confidence <= 1))).all()
        case 1:
            assert sorted(colinea.align(given, order="tree", **options)) == sorted(alignment)
        case 2:
            masked = colinea.align(given, mask_below=0.5, **options)
            columns = zip(*alignment.rows, strict=True)
            assert all(column in columns for column in zip(*masked.rows, strict=True))
        case 3:
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("COLINEA_SIMD", generator.choice(SIMD_TARGETS))
                assert colinea.align(given, threads=2, **options) == alignment


def check_extending(generator, kind):
    sequences = awkward_family(generator, kind, may_be_large=True)
    cut = generator.randint(1, max(1, len(sequences) - 1))
    old = named([*sequences[:cut], "" if any(sequences[:cut]) else "A"], "old")
    new = named(sequences[cut:] or sequences, "new")
    given = colinea.align(old, "fast", type=kind, keep_direction=True)
    action = generator.choice(["add", "keep length", "merge"])
    if action == "merge":
        other = colinea.align(new, "fast", type=kind, keep_direction=True)
        result = colinea.merge(given, other, type=kind)
        assert without_empty_columns(result.rows[len(old) :]) == other.rows
    else:
        flags = {name: generator.random() < 0.3 for name in ("fragments", "adjust_direction")}
        result = colinea.add(given, new, keep_length=action != "add", type=kind, **flags)
    assert without_empty_columns(result.rows[: len(old)]) == given.rows
    expected = with_flips(old + new, result.flipped, kind)
    for deleted in reversed(result.details.get("deleted", [])):
        row, start = len(old) + deleted.record - 1, deleted.position - 1
        name, text = expected[row]
        assert text.startswith(deleted.residues, start)
        expected[row] = name, text[:start] + text[start + len(deleted.residues) :]
    assert action != "keep length" or result.width == given.width
    assert_sound(result, expected)


def check_pairwise(generator, kind):
    sequences = awkward_family(generator, kind, may_be_large=True)[:40]
    gap_open, gap_extend = generator.choice([(11, 1), (0, 0), (4, 4), (10.5, 0.25), (3000, 700)])
    options = {
        "matrix": "BLOSUM62" if kind == "protein" else "NUC.4.4",
        "mode": generator.choice(["global", "semi-global", "local"]),
        "gap_open": gap_open,
        "gap_extend": gap_extend,
    }
    x, y = generator.choices(range(len(sequences)), k=2)
    pair = colinea.pairwise(sequences[x], sequences[y], **options)
    assert pair.score == colinea.pairwise_scores(sequences, **options)[x, y]
    parts = [sequences[k][slice(*span)] for k, span in zip((x, y), pair.spans, strict=True)]
    assert [row.replace("-", "") for row in pair.rows] == parts


def test_generated_inputs(first_seed):
    faulthandler.dump_traceback_later(SECONDS_OF_A_HANG, exit=True, file=sys.__stderr__)
    try:
        for seed in range(first_seed, first_seed + SEEDS_PER_TEST):
            generator = random.Random(seed)
            [check] = generator.choices([check_align, check_extending, check_pairwise], [80, 15, 5])
            check(generator, generator.choice([*LETTERS, "protein", "dna"]))
    except Exception as error:
        error.add_note(f"with seed {seed}")
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()
