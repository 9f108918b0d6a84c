import pickle
import random
import re

import numpy as np
import pytest
from Bio.Seq import Seq

import colinea
from coding import NATURAL, bare, coding, mismatches, true_codons
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.frames import gene_finder
from colinea.evidence.genetic_codes import genetic_code
from simulate import BASES, family, random_sequence, reverse_complement

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

GENE = coding(random_sequence(400, 1, NATURAL))


def encoded(sequences):
    return Family.of_text(NUCLEOTIDE, sequences)


@pytest.mark.parametrize("code", [1, 2, 5, 6, 11])
def test_genetic_codes_agree_with_biopython(code):
    for bases in np.ndindex(4, 4, 4):
        codon = Seq("".join(BASES[k] for k in bases))
        assert chr(genetic_code(code)[bases]) == codon.translate(code)


@pytest.mark.parametrize("code", [1, 2, 6])
def test_the_genetic_code_is_told(code):
    genes = bare(true_codons(4, 900, code))
    assert gene_finder(encoded(genes), Runtime()).code == code


@pytest.mark.parametrize("letters", [BASES, "AATTCG", "GGCCAT"])
def test_random_dna_does_not_code(letters):
    assert gene_finder(encoded(family(6, 1500, letters=letters)), Runtime()) is None


def test_frames_are_found_on_both_strands_and_across_shifts_and_unknown_runs():
    spacer = random_sequence(900, 2, BASES)
    damaged = GENE[:300] + "N" * 60 + GENE[360:700] + GENE[701:]
    genome = encoded([damaged + spacer + reverse_complement(GENE)])
    frames = gene_finder(genome, Runtime()).frames(genome, Runtime())
    assert frames[1:600:3, 0].mean() > 0.8
    assert frames[801:1100:3, 0].mean() > 0.8
    assert frames[-1199::3, 1].mean() > 0.8
    assert 3 * frames[1400:1900].sum(axis=1).mean() < 0.4


@pytest.mark.parametrize("turn", [str, reverse_complement])
@pytest.mark.parametrize(
    ("count", "length", "settings"),
    [(5, 150, {}), (3, 1200, {}), (12, 150, {"effort": 0, "easy": 0})],
    ids=["pairs", "tiles", "clusters"],
)
def test_genes_are_aligned_better_for_their_protein(count, length, settings, turn, monkeypatch):
    rows = [turn(row) for row in true_codons(count, length, change=0.35, indel=0.03)]
    truth = colinea.read_alignment(rows)

    def accuracy():
        return colinea.score(colinea.align(bare(rows), keep_direction=True, **settings), truth).sp

    with_frames = accuracy()
    monkeypatch.setattr(Frames, "least_bits", np.inf)
    assert with_frames > accuracy() + 0.02


def test_confidence_uses_the_frames_and_survives_a_pickle(monkeypatch):
    truth = colinea.read_alignment(true_codons(4, 150, change=0.4, indel=0.02))
    alignment = colinea.align(bare(truth.rows))
    assert np.nanmean(pickle.loads(pickle.dumps(alignment)).column_confidence) > 0.5
    with_frames = np.nanmean(colinea.with_confidence(truth).column_confidence)
    monkeypatch.setattr(Frames, "least_bits", np.inf)
    assert with_frames > np.nanmean(colinea.with_confidence(truth).column_confidence)


def with_split_deletion(gene, at):
    """Loses a codon, and changes the next three so that bases alone see two deletions."""
    return gene[:at] + gene[at + 1 : at + 10] + gene[at + 12 :]


@pytest.mark.parametrize("turn", [str, reverse_complement])
@pytest.mark.parametrize("command", ["add", "keep_length", "merge", "align"])
def test_quick_alignments_keep_codons_whole(command, turn, monkeypatch):
    generator, gene = random.Random(0), GENE
    for at in range(1050, 100, -150):
        gene = with_split_deletion(gene, at + 3 * generator.randrange(5))
    old, new = turn(GENE), turn(gene)
    run = {
        "add": lambda: colinea.add([old], [new]),
        "keep_length": lambda: colinea.add([old], [new], keep_length=True),
        "merge": lambda: colinea.merge([old, old], [new, new]),
        "align": lambda: colinea.align([old, new], "fast"),
    }[command]

    def broken_gaps():
        alignment = run()
        assert bare(alignment.rows)[-1] == new
        return sum(len(gap) % 3 > 0 for gap in re.findall("-+", alignment.rows[-1]))

    mended = broken_gaps()
    monkeypatch.setattr(Frames, "least_bits", np.inf)
    assert mended <= broken_gaps() / 3
    assert broken_gaps() >= 6


def test_mending_leaves_real_frameshifts():
    shifted = GENE[:600] + GENE[601:670] + GENE[672:]
    assert mismatches(*colinea.add([GENE], [shifted]).rows) == 0


def test_every_instruction_set_and_thread_count_agrees(runtime, monkeypatch):
    genes = bare(true_codons(5, 150, change=0.4))
    expected = colinea.align(genes, threads=1)
    monkeypatch.setenv("COLINEA_SIMD", runtime.simd)
    assert colinea.align(genes, threads=3) == expected
