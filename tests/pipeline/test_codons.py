import json
import random
import re

import numpy as np
import pytest
from Bio.Seq import Seq

import colinea
from coding import NATURAL, bare, coding, mismatches, true_codons
from simulate import BASES, family, fasta, random_sequence

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")


PROTEINS = family(5, 120, change=0.1, indel=0.01)
GENES = [coding(protein, seed=k) for k, protein in enumerate(PROTEINS)]


def translated(row, code=1):
    return str(Seq(row).translate(code, gap="-"))


def assert_sound(alignment, genes):
    assert [row.replace("-", "") for row in alignment.rows] == genes
    # Only the first codon may be short of a base in every row.
    assert all(set(column) != {"-"} for column in list(zip(*alignment.rows, strict=True))[2:])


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


def close_genes(seed, count=4, change=0.04):
    """Genes with no indel, which differ in this share of their bases."""
    generator = random.Random(seed)
    root = coding("M" + random_sequence(199, seed, NATURAL), seed=seed)

    def changed(codon):
        new = "".join(generator.choice(BASES) if generator.random() < change else b for b in codon)
        return codon if new in ("TAA", "TAG", "TGA") else new

    return ["ATG" + re.sub("...", lambda m: changed(m[0]), root[3:]) + "TAA" for _ in range(count)]


def frameshifted(gene, seed):
    """The gene with one to three shifts, each 30 bases or more from the next and from an end."""
    generator, shifts = random.Random(seed), []
    places = generator.sample([30, *range(64, len(gene) - 64, 34), len(gene) - 32], seed % 3 + 1)
    for at in sorted(places):
        shifts.append((at + sum(change for _, change in shifts), generator.choice([-2, -1, 1, 2])))
    for at, change in shifts:
        inserted = "".join(generator.choices(BASES, k=max(change, 0)))
        gene = gene[:at] + inserted + gene[at - min(change, 0) :]
    return gene, shifts


@pytest.mark.parametrize("is_added", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_every_frameshift_is_found_and_makes_no_mismatch(seed, is_added):
    genes = close_genes(seed)
    mutant, shifts = frameshifted(genes[0], seed)
    if is_added:
        alignment = colinea.add(genes, [mutant], codon=True)
    else:
        alignment = colinea.align([*genes, mutant], codon=True)
    assert_sound(alignment, [*genes, mutant])
    assert mismatches(alignment[0], alignment[4]) == 0
    found = alignment.details["frameshifts"]
    assert [each["change"] for each in found] == [change for _, change in shifts]
    assert {each["record"] for each in found} == {1 if is_added else 5}
    for each, (at, _) in zip(found, shifts, strict=True):
        assert abs(each["position"] - at) < 12
        assert f"base {each['position']} " in alignment.warnings[0]


@pytest.mark.parametrize("seed", range(10))
def test_distant_genes_get_no_false_frameshift(seed):
    genes = bare(true_codons(5, 200, seed=seed, change=0.4, indel=0.04))
    assert not colinea.align(genes, codon=True).details["frameshifts"]


def test_spare_bases_stay_beside_their_neighbours():
    gene = close_genes(0)[0]
    cuts = [(1, 600), (2, 590), (13, 581), (20, 592), (31, 601)]
    alignment = colinea.align([gene[first:last] for first, last in cuts], codon=True)
    assert alignment.rows == [
        ("-" * first + gene[first:last]).ljust(601, "-") for first, last in cuts
    ]


def messengers(genes):
    def end(length, seed):
        return random_sequence(length, seed, BASES)

    return [end(40 + 7 * k, k) + gene + end(90 + 5 * k, -k) for k, gene in enumerate(genes)]


@pytest.mark.parametrize("seed", range(8))
def test_untranslated_ends_stand_outside_the_codons(seed):
    genes = close_genes(seed, change=0.1)
    alignment = colinea.align(messengers(genes), codon=True)
    assert_sound(alignment, messengers(genes))
    first = alignment.details["first_codon_column"] - 1
    assert first % 3 == 0
    assert alignment[:, first : first + len(genes[0])].rows == genes
    assert alignment.details["translation"].rows == [translated(gene) for gene in genes]
    ends = [(each["before"], each["after"]) for each in alignment.details["untranslated"]]
    assert ends == [(40 + 7 * k, 90 + 5 * k) for k in range(4)]
    assert colinea.align(messengers(genes), codon=True, mask_below=0.1).rows == genes


def test_added_genes_keep_the_old_columns_and_the_frame():
    old = colinea.align(GENES[:3], codon=True)
    new = [*GENES[3:], GENES[0][4:-4], "", *messengers(["ATG" + GENES[1] + "TAA"])]
    added = colinea.add(old, new, codon=True)
    assert_sound(added, [*GENES[:3], *new])
    assert bare(["".join(c) for c in zip(*added.rows[:3], strict=True) if set(c) != {"-"}]) == bare(
        ["".join(column) for column in zip(*old.rows, strict=True)]
    )
    assert all(re.fullmatch("(---|[ACGT]{3})*-?-?", row) for row in added.rows[:5])
    kept = colinea.add(old, new, codon=True, keep_length=True)
    assert kept.rows[:3] == old.rows
    assert mismatches(kept[0], kept[5]) == mismatches(kept[1], kept[7]) == 0
    deleted = sum(len(each.residues) for each in kept.details["deleted"])
    assert deleted + len("".join(bare(kept.rows[3:]))) == len("".join(new))


def test_the_command_writes_the_translation_and_the_frameshifts(
    colinea_main, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    genes = close_genes(0)
    (tmp_path / "in.fa").write_text(fasta([*genes, genes[0][:300] + genes[0][301:]]))
    outputs = "-o", "out.fa", "--translation-out", "out.faa", "--details", "out.json"
    assert "needs --codon" in str(colinea_main("align", "in.fa", *outputs))
    colinea_main("align", "in.fa", "--codon", "--order", "tree", *outputs)
    codons, proteins = map(colinea.read_alignment, ["out.fa", "out.faa"])
    assert proteins.records.names == codons.records.names
    assert dict(proteins)["seq1"] == translated(genes[0])
    assert dict(proteins)["seq5"].count("X") == 1
    (shift,) = json.loads((tmp_path / "out.json").read_text())["frameshifts"]
    assert (shift["name"], shift["change"]) == ("seq5", -1)


@pytest.mark.parametrize(
    "genes",
    [
        [gene[:300] + "TGA" + gene[303:] for gene in close_genes(0)],
        bare(true_codons(4, 600, code=2, change=0.05, indel=0)),
    ],
    ids=["read through", "another code"],
)
def test_stops_that_all_genes_have_stay_codons(genes):
    alignment = colinea.align(genes, codon=True)
    assert alignment.rows == genes
    assert not alignment.details["untranslated"]
    assert "stop inside" in alignment.warnings[0]


@pytest.mark.parametrize("seed", range(40))
def test_any_dna_comes_back_as_typed(seed):
    generator, (gene, *_) = random.Random(seed), close_genes(seed)

    def piece():
        first = generator.randrange(600)
        noise = "".join(generator.choices("ACGTacgtN", k=generator.choice([0, 1, 2, 5, 90])))
        return generator.choice([noise, gene[first:], gene[:first], gene[first:][:4]])

    genes = ["".join(piece() for _ in range(generator.randint(1, 3))) for _ in range(5)]
    settings = {"codon": True, "keep_direction": True, "type": "dna"}
    alignment = colinea.align([gene, *genes[:2]], **settings)
    added = colinea.add(alignment, genes[2:], **settings)
    assert bare(added.rows) == [gene, *genes]
    assert len(alignment.column_confidence) == alignment.width
    kept = colinea.add(alignment, genes[2:], keep_length=True, **settings)
    assert all((np.diff(kept.layout[row]) > 0).all() for row in range(6))
