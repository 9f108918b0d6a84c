"""What every method in the registry promises."""

import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colinea
from colinea.data.runtime import SIMD_TARGETS
from colinea.methods.registry import METHODS
from oracles.contract import assert_sound
from simulate import AMINO_ACIDS, BASES, family, fasta, random_sequence, true_alignment

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
# `deep` and `rna` need extras and take one type; their own tests hold them to the same promises.
NAMES = [name for name in METHODS if name not in ("deep", "rna")]
every_method = pytest.mark.parametrize("method", NAMES)
order_free_methods = pytest.mark.parametrize(
    "method", [name for name in NAMES if METHODS[name]().ignores_order]
)


@st.composite
def families(draw):
    """Edited copies of one sequence, with repeats, empty records, odd letters and both cases."""
    kind, letters = draw(
        st.sampled_from(
            [("protein", AMINO_ACIDS + "acdUOJBZX*?"), ("dna", "ACGTACGTacgtNRY"), ("rna", "ACGU")]
        )
    )
    root = draw(st.text(letters, min_size=1, max_size=40))
    cuts = st.integers(0, len(root))
    edited = st.builds(
        lambda a, b, new: root[:a] + new + root[b:], cuts, cuts, st.text(letters, max_size=6)
    )
    sequences = st.one_of(edited, st.sampled_from([root, root.swapcase(), ""]), st.text(letters))
    names = st.sampled_from(["same", "same", "", "a (b:1,c;) 'é'"])
    return kind, draw(st.lists(st.tuples(names, sequences), min_size=1, max_size=7))


def check_generated_families(method, examples):
    @settings(max_examples=examples)
    @given(families())
    def check(case):
        kind, records = case
        alignment = colinea.align(records, method, type=kind)
        for ranked in (alignment, *alignment.alternatives):
            assert_sound(ranked, records)

    check()


@every_method
def test_every_record_comes_back_whole(method):
    # The 80 strategies share their stages, so each needs only a few examples.
    check_generated_families(method, 8 if "." in method else 100)


@every_method
def test_extreme_lengths(method):
    sequences = ["M", "W" * 90, *family(2, 30), random_sequence(400), "XXXX"]
    assert_sound(
        colinea.align(sequences, method), [(f"seq{k}", s) for k, s in enumerate(sequences, 1)]
    )


@every_method
@pytest.mark.parametrize("letters", [AMINO_ACIDS, BASES], ids=["protein", "dna"])
def test_close_relatives_are_aligned_well(method, letters):
    truth = true_alignment(5, 100, change=0.08, indel=0.015, letters=letters)
    # With free end gaps, Clustal W itself scores 0.81 on the DNA.
    least = 0.8 if "." in method or method == "amps" else 0.9
    assert colinea.score(colinea.align(truth, method), truth).sp > least


@every_method
def test_threads_and_instruction_sets_change_nothing(method, monkeypatch):
    sequences = family(6, 80, change=0.5) if "." in method else family(12, 150, change=0.5)
    expected = colinea.align(sequences, method, threads=1)
    for threads, target in enumerate(SIMD_TARGETS, 2):
        monkeypatch.setenv("COLINEA_SIMD", target)
        assert colinea.align(sequences, method, threads=threads) == expected


@every_method
def test_old_gaps_and_layout_are_not_residues(method):
    sequences = family(3, 30)
    pasted = [f"  1 {s[:10]} --{s[10:20]}..\n 21 {s[20:]}~" for s in sequences]
    assert colinea.align(io.StringIO(fasta(pasted)), method) == colinea.align(sequences, method)


@order_free_methods
@settings(max_examples=60)
@given(case=families(), seed=st.integers())
def test_shuffling_and_case_change_only_the_rows_order_and_case(method, case, seed):
    kind, records = case
    order = random.Random(seed).sample(range(len(records)), len(records))
    rows = colinea.align(records, method, type=kind).rows
    shuffled = colinea.align([records[k][1].swapcase() for k in order], method, type=kind)
    assert shuffled.rows == [rows[k].swapcase() for k in order]
    assert len({row.upper() for row in rows}) == len({text.upper() for _, text in records})


@every_method
def test_work_that_cannot_fit_is_refused(method, monkeypatch):
    monkeypatch.setattr("colinea.runtime.machine.usable_memory", lambda: 1_000_000)
    sequences = [random_sequence(50, k) * 200 for k in range(1000)]
    with pytest.raises(colinea.TooLargeError, match=r"1,000 sequences .* needs about \d"):
        colinea.align(sequences, method, type="protein")


@every_method
def test_the_library_prints_nothing(method, capfd):
    colinea.align(family(3, 20), method)
    assert capfd.readouterr() == ("", "")
