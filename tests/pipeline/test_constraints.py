"""Upper-case residues that share a column of a constraint share one in the result."""

import random

import numpy as np
import pytest

import colinea
from colinea import InputError
from oracles.contract import assert_sound, without_empty_columns
from simulate import AMINO_ACIDS, BASES, family, fasta, random_sequence, reverse_complement
from simulate import true_alignment as truth

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")


def named(sequences):
    return {f"seq{k}": text for k, text in enumerate(sequences, 1)}


def random_constraint(generator, records, names):
    """Stretches from about one place, with random gaps and lower case. Also gives their ties."""
    rows, ties, middle = {}, {}, generator.random()
    for name in names:
        text = records[name]
        start = min(max(int(middle * len(text)) + generator.randint(-25, 5), 0), len(text) - 1)
        end, row = min(start + generator.randint(1, 30), len(text)), ""
        for position in range(start, end):
            is_first = position == start
            row += "-" * (0 if is_first else generator.choice([0] * 12 + [1, 4]))
            if is_tied := is_first or generator.random() < 0.8:
                ties.setdefault(len(row), []).append((name, position))
            row += text[position] if is_tied else text[position].lower()
        rows[f"{name}/{start + 1}-{end}"] = row
    width = max(map(len, rows.values()))
    return {name: row.ljust(width, "-") for name, row in rows.items()}, list(ties.values())


def assert_tied(alignment, ties):
    def column(name, position):
        row = alignment.names.index(name)
        return alignment.layout[row][-1 - position if row in alignment.flipped else position]

    assert all(len({column(*residue) for residue in tie}) == 1 for tie in ties)


SHAPES = {
    "small": lambda seed: family(6, 80, seed, change=0.5),
    "duplicates": lambda seed: family(3, 80, seed) * 3,
    "clusters": lambda seed: family(200, 70, seed, change=0.15),
    "tiles": lambda seed: family(4, 3000, seed, change=0.15, letters=BASES),
    "pieces": lambda seed: [
        random_sequence(900, seed, BASES)[k : 900 - k] for k in range(0, 400, 50)
    ],
    "strands": lambda seed: [
        reverse_complement(text) if k % 3 == 1 else text
        for k, text in enumerate(family(7, 300, seed, change=0.05, letters=BASES))
    ],
    "an outlier": lambda seed: [*family(6, 120, seed), random_sequence(120, "other")],
}


@pytest.mark.parametrize("method", ["auto", "fast"])
@pytest.mark.parametrize("shape", SHAPES)
def test_any_constraints_hold(shape, method):
    for seed in range(8):
        generator, records = random.Random(seed), named(SHAPES[shape](seed))
        names = generator.sample(list(records), 4)
        groups = [[names], [names[:2], names[2:]], [names[:3], names[2:]]][seed % 3]
        made = [random_constraint(generator, records, group) for group in groups]
        alignment = colinea.align(records, method, constraints=[rows for rows, _ in made])
        assert_tied(alignment, [tie for _, ties in made for tie in ties])
        expected = [
            (name, reverse_complement(text) if k in alignment.flipped else text)
            for k, (name, text) in enumerate(records.items())
        ]
        assert_sound(alignment, expected)


@pytest.mark.parametrize("method", ["accurate", "palign", "F.NJ.CI"])
def test_they_hold_in_other_methods_and_their_alternatives(method):
    records = named(family(5, 50))
    rows, ties = random_constraint(random.Random(1), records, ["seq1", "seq4"])
    alignment = colinea.align(records, method, constraints=rows)
    for each in (alignment, *alignment.alternatives):
        assert_tied(each, ties)


def test_a_seed_comes_back_whole_and_helps_the_other_rows():
    gains = []
    for seed in range(8):
        rows = named(truth(10, 100, seed, change=0.62, indel=0.06))
        given = named(without_empty_columns(list(rows.values())[:6]))
        alignment = colinea.align(rows, constraints=given)
        assert without_empty_columns(alignment.rows[:6]) == list(given.values())
        others = dict(list(rows.items())[6:])
        gains.append(
            colinea.score(alignment, others).sp - colinea.score(colinea.align(rows), others).sp
        )
    assert np.mean(gains) > 0.01


def test_order_and_threads_change_nothing_and_copies_stay_alike():
    records = named(family(5, 80) * 2)
    rows, _ = random_constraint(random.Random(3), records, ["seq1", "seq2"])
    alignment = colinea.align(records, constraints=rows, threads=1)
    assert alignment.rows[:5] == alignment.rows[5:]
    backwards = dict(reversed(records.items()))
    assert dict(colinea.align(backwards, constraints=rows, threads=3)) == dict(alignment)


def test_near_copies_follow_a_row_that_is_moved():
    first, second = family(2, 100, change=0.4, indel=0)
    records = named([first, second, second[:-1] + "W", second[:-2] + "WW"])
    rows = {"seq1": first[40:50], "seq2": second[43:53]}
    layout = colinea.align(records, "fast", constraints=rows).layout
    assert layout[0][45] == layout[1][48] == layout[2][48] == layout[3][48]


def test_tied_residues_are_confident():
    records = named(family(2, 60, change=0.7, indel=0))
    rows = {"seq1": records["seq1"][20:30], "seq2": records["seq2"][22:32]}
    assert colinea.align(records, constraints=rows).confidence[20:30].min() > 0.9


@pytest.mark.parametrize("is_reversed", [False, True])
def test_a_seed_may_be_of_either_strand_and_a_record_of_the_other(is_reversed):
    rows = truth(5, 300, change=0.05, letters=BASES)
    records = named(row.replace("-", "") for row in rows)
    records["seq2"] = reverse_complement(records["seq2"])
    seed = without_empty_columns(rows[:3])
    given = named(map(reverse_complement, seed) if is_reversed else seed)
    alignment = colinea.align(records, constraints=given)
    assert (alignment.flipped, without_empty_columns(alignment.rows[:3])) == ((1,), seed)
    with pytest.raises(InputError, match=r"record 2 .*cannot be flipped"):
        colinea.align(records, constraints=given, keep_direction=True)


def test_all_lower_case_counts_and_u_is_t():
    records = {"a": "GGACGUAC", "b": "ACGUACGG"}
    alignment = colinea.align(records, constraints={"a": "ggac", "b": "acgt"})
    assert alignment.rows == list(records.values())


def test_stretches_of_one_record_may_be_in_any_order_of_columns():
    records = named(family(3, 80, indel=0))
    a, b, c = records.values()
    rows = [
        ("seq1", a[60:70] + "-" * 10),
        ("seq2", b[62:72] + "-" * 10),
        ("seq1", "-" * 10 + a[10:20]),
        ("seq3", "-" * 10 + c[13:23]),
    ]
    ties = [[("seq1", 65), ("seq2", 67)], [("seq1", 15), ("seq3", 18)]]
    assert_tied(colinea.align(records, constraints=rows), ties)


GENES = {"a": "ATGGCTAAAGAATGGCATTGCGATTAA", "b": "ATGGCTGAATGGCATTGCGATTAA"}


@pytest.mark.parametrize("rows", [{"a": "AAAGAA", "b": "GAATGG"}, {"a": "KE", "b": "EW"}])
def test_codons_take_constraints_on_bases_or_on_their_translation(rows):
    alignment = colinea.align(GENES, codon=True, constraints=rows)
    assert_tied(alignment, [[("a", 6 + k), ("b", 6 + k)] for k in range(6)])


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({"a": "MKV", "z": "MKV"}, r"record 2 \('z'\): is not in input"),
        ({"a": "MKV", "b": "MKW"}, r"record 2 \('b'\): its residues are no stretch"),
        ({"a": "MKV", "c": "MKV"}, r"record 2 \('c'\): fits at several places.* c/1-3"),
        ({"a": "MKv", "b": "mkV"}, "no two upper-case residues share a column"),
        (
            [{"a": "MKV", "b": "WYC"}, {"a": "WYC", "b": "MKV"}],
            r"record 1 \('a'\), record 2 \('b'\): no alignment can keep",
        ),
        ([{"a": "MKV", "b": "MKV"}, {"a": "MKV", "b": "KVL"}], "no alignment can keep"),
    ],
)
def test_a_fault_is_refused_by_name(constraints, message):
    records = {"a": "MKVLATWYC", "b": "MKVLTWYC", "c": "MKVLMKVL"}
    with pytest.raises(InputError, match=message):
        colinea.align(records, constraints=constraints)


def test_constraints_that_split_codons_are_refused():
    with pytest.raises(InputError, match=r"record 1 \('a'\), record 2 \('b'\)"):
        colinea.align(GENES, codon=True, constraints={"a": "AAAGAA", "b": "AATGGC"})


def test_the_command_takes_several_files_in_any_format(colinea_main, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sequences = [random_sequence(40, k, AMINO_ACIDS) for k in range(4)]
    (tmp_path / "in.fa").write_text(fasta(sequences))
    colinea.write_alignment({"seq1": sequences[0][:9], "seq2": sequences[1][9:18]}, "one.aln")
    colinea.write_alignment({"seq3": sequences[2][20:29], "seq4": sequences[3][:9]}, "two.phy")
    arguments = "align", "in.fa", "--constraints", "one.aln", "--constraints", "two.phy", "-o"
    assert colinea_main(*arguments, "out.fa")[0] == 0
    ties = [[("seq1", 4), ("seq2", 13)], [("seq3", 24), ("seq4", 4)]]
    assert_tied(colinea.read_alignment("out.fa"), ties)
    assert colinea_main(*arguments, "one.aln", "-f", "fasta")[0] == 2
