import csv
import io
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import colinea
from colinea.data.markup import Markup
from simulate import BASES, family, fasta, reverse_complement, true_alignment

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

TRUTH = true_alignment(8, 120, change=0.1, indel=0.02)
# With columns that are all gaps, and a row that is.
OLD = colinea.read_alignment([*TRUTH[:4], "-" * len(TRUTH[0])])
FIRST = OLD.records.residues[0].decode()
NEW = [row.replace("-", "") for row in TRUTH[4:]] + ["", FIRST[:60] + "wwwwwwww" + FIRST[60:]]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    colinea.write_alignment(OLD, "old.sto")
    Path("new.fa").write_text(fasta(NEW))


def read(output):
    return colinea.read_alignment(io.BytesIO(output))


def filled_columns(alignment):
    return alignment[:, (np.array(alignment) != "-").any(axis=0)].rows


def test_adding_keeps_the_old_columns_and_every_residue(colinea_main):
    alignment = colinea.add(OLD, NEW)
    assert read(colinea_main("add", "old.sto", "new.fa")[1]) == alignment
    assert filled_columns(alignment[:5]) == filled_columns(OLD)
    assert [row.replace("-", "") for row in alignment.rows[5:]] == NEW
    assert colinea.score(alignment[[0, 1, 2, 3, 5, 6, 7, 8]].rows, TRUTH).sp > 0.95


def test_merging_keeps_the_columns_of_both(colinea_main):
    second = colinea.read_alignment(TRUTH[4:])
    colinea.write_alignment(second, "second.aln")
    alignment = colinea.merge(OLD, second)
    assert read(colinea_main("merge", "old.sto", "second.aln")[1]) == alignment
    assert filled_columns(alignment[:5]) == filled_columns(OLD)
    assert filled_columns(alignment[5:]) == filled_columns(second)
    assert colinea.score(alignment[[0, 1, 2, 3, 5, 6, 7, 8]].rows, TRUTH).sp > 0.95


@pytest.mark.parametrize("command", ["add", "add --keep-length", "merge"])
def test_the_annotation_of_a_seed_is_kept_or_its_loss_is_reported(colinea_main, command):
    markup = Markup((("ID", "seed"),), columns={"RF": "x" * OLD.width})
    colinea.write_alignment(replace(OLD, annotation=markup), "old.sto")
    Path("new.fa").write_text(fasta(NEW[-1:]))
    arguments = *command.split(), "old.sto", "new.fa"
    result = read(colinea_main(*arguments, "-f", "stockholm")[1])
    assert result.annotation.file == markup.file
    assert result[:5, result.annotation.match_columns()] == OLD
    assert colinea_main(*arguments)[2].count("cannot hold the annotation") == 1


def test_every_deleted_insertion_is_reported(colinea_main):
    options = "add", "old.sto", "new.fa", "--keep-length"
    alignment = read(colinea_main(*options, "--deleted", "deleted.tsv")[1])
    assert alignment[:5] == OLD
    restored = [row.replace("-", "") for row in alignment.rows[5:]]
    with Path("deleted.tsv").open() as stream:
        deleted = list(csv.DictReader(stream, delimiter="\t"))
    for entry in deleted:
        row, at = int(entry["record"]) - 1, int(entry["position"]) - 1
        restored[row] = restored[row][:at] + entry["residues"] + restored[row][at:]
    assert restored == NEW
    last = deleted[-1]
    assert len(last["residues"]) == 8
    assert int(last["after_column"]) == OLD.layout[0][int(last["position"]) - 2] + 1
    assert colinea_main(*options)[2].count(": deleted ") == len(deleted)
    with pytest.warns(colinea.ColineaWarning, match=f"deleted {len(deleted)} insertions"):
        assert colinea.add(OLD, NEW, keep_length=True) == alignment


@pytest.mark.parametrize("format", ["fasta", "phylip"])
def test_keeping_the_length_does_not_depend_on_chunks(colinea_main, monkeypatch, format):
    options = "add", "old.sto", "new.fa", "--keep-length", "-f", format, "--deleted", "deleted.tsv"
    whole = colinea_main(*options)[1], Path("deleted.tsv").read_text()
    colinea.write_alignment(OLD, "old.sto", "fasta")
    monkeypatch.setattr("colinea.io.streams._PIECE", 70)
    assert (colinea_main(*options)[1], Path("deleted.tsv").read_text()) == whole


def test_parts_come_before_the_input_ends(monkeypatch):
    monkeypatch.setattr("colinea.io.sources._RESIDUES_PER_BATCH", 1000)
    part = next(colinea.add_in_parts(OLD, itertools.repeat(FIRST)))
    assert set(part.rows) == {OLD[0]}


def test_a_fragment_stays_in_one_place():
    row = colinea.add(OLD, [FIRST[40:70]], fragments=True, keep_length=True)[-1]
    assert [k for k, letter in enumerate(row) if letter != "-"] == OLD.layout[0][40:70].tolist()


@pytest.mark.parametrize("keep_length", [False, True])
def test_new_strands_follow_the_alignment(keep_length):
    genes = family(5, 200, change=0.05, letters=BASES)
    old, new = colinea.align(genes[:3]), [genes[3], reverse_complement(genes[4])]
    alignment = colinea.add(old, new, keep_length=keep_length, adjust_direction=True)
    assert (alignment, alignment.flipped) == (
        colinea.add(old, genes[3:], keep_length=keep_length),
        (4,),
    )
    assert colinea.add(old, new, keep_length=keep_length) == alignment
    as_given = colinea.add(old, new, keep_direction=True)
    assert "record 2 ('seq2'): looks like the reverse" in as_given.warnings[0]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["new.fa", "old.sto"], 1, "is this an alignment?"),
        (["old.sto", "dna.fa", "--keep-length"], 1, "looks like DNA or RNA among proteins"),
        (["old.sto", "missing.fa", "--keep-length"], 1, "missing.fa: No such file"),
        (["old.sto", "new.fa", "--deleted", "table"], 2, "needs --keep-length"),
        (["-", "-"], 2, "only one input"),
    ],
)
def test_a_fault_is_named_and_leaves_no_file(colinea_main, arguments, status, message):
    Path("dna.fa").write_text(fasta(family(2, letters=BASES)))
    found, _, messages = colinea_main("add", *arguments, "-o", "out.fa")
    assert (found, message in messages, len(list(Path().iterdir()))) == (status, True, 3)
