import random
import re

import pytest
from Bio.Data import CodonTable
from Bio.Seq import Seq

import colinea
from simulate import family

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")


def coding(protein, code=1, seed=0):
    table, generator = CodonTable.unambiguous_dna_by_id[code].forward_table, random.Random(seed)
    return "".join(generator.choice([c for c in table if table[c] == a]) for a in protein)


PROTEINS = family(5, 120, change=0.1, indel=0.01)
GENES = [coding(protein, seed=k) for k, protein in enumerate(PROTEINS)]


def translated(row, code=1):
    return str(Seq(row).translate(code, gap="-"))


def assert_sound(alignment, genes):
    assert [row.replace("-", "") for row in alignment.rows] == genes
    assert all(set(column) != {"-"} for column in zip(*alignment.rows, strict=True))


@pytest.mark.parametrize("code", [1, 2, 6])
def test_codons_follow_the_alignment_of_the_proteins(code):
    genes = [coding(protein, code, k) for k, protein in enumerate(PROTEINS)]
    alignment = colinea.align(genes, genetic_code=code)
    assert [translated(row, code) for row in alignment.rows] == colinea.align(PROTEINS).rows
    assert not alignment.warnings


def test_stops_ambiguous_codons_case_and_uracil_are_kept():
    genes = [GENES[0] + "TAA", GENES[1][:30] + "NNNGCN" + GENES[1][36:], GENES[2].lower()]
    genes.append(GENES[3].replace("T", "U"))
    alignment = colinea.align(genes, codon=True)
    assert_sound(alignment, genes)
    assert alignment.details["translation"].records.residues[1][10:12] == b"XA"
    assert not alignment.warnings


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        (lambda gene: gene[1:], "ragged"),
        (lambda gene: "G" + gene + "CA", "ragged"),
        (lambda gene: gene[:-1], "ragged"),
        (lambda gene: gene[:150] + gene[151:], "frameshifted"),
        (lambda gene: gene[:150] + "C" + gene[150:], "frameshifted"),
        (lambda gene: gene[:90] + "CC" + gene[90:280] + gene[281:], "frameshifted"),
        (lambda gene: gene[:150] + "TGA" + gene[153:], "stop inside"),
    ],
)
def test_a_damaged_gene_is_named_loses_nothing_and_keeps_the_others_in_frame(edit, warning):
    genes = [*GENES, edit(GENES[0])]
    alignment = colinea.align(genes, codon=True)
    assert_sound(alignment, genes)
    assert len(alignment.warnings) == 1
    assert re.search(f"record 6 .*{warning}", alignment.warnings[0])
    for row in alignment.rows[:-1]:
        assert re.fullmatch("(---|[ACGT]{3})*-?-?", row)
    same = sum(a == b != "-" for a, b in zip(alignment[0], alignment[5], strict=True))
    assert same > 0.95 * len(GENES[0])


def test_tiny_and_empty_records():
    genes = ["", "A", "AT", "ATG", "ATGC"]
    assert_sound(colinea.align(genes, codon=True), genes)


def test_proteins_and_unknown_codes_are_refused():
    with pytest.raises(colinea.InputError, match="needs DNA"):
        colinea.align(PROTEINS, codon=True)
    with pytest.raises(colinea.OptionError, match="unknown genetic code 7"):
        colinea.align(GENES, genetic_code=7)
