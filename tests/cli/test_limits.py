import gzip
import io
import itertools
import re
import resource
import subprocess
import sys

import pytest

import colinea
from simulate import fasta, random_sequence


class Endless(io.TextIOBase):
    def __init__(self, head, repeated):
        self.pieces = itertools.chain([head + repeated], itertools.repeat(repeated, 100))

    def read(self, size):
        return next(self.pieces) if size else ""


def test_one_endless_sequence_is_refused_without_reading_it_all():
    with pytest.raises(colinea.TooLargeError, match="record 2: has more than 10,000,000 residues"):
        colinea.align(Endless(">a\nACGT\n>b\n", "ACGT" * 250_000 + "\n"))


@pytest.mark.parametrize("filler", ["-", "\n"])
@pytest.mark.parametrize("head", ["", ">a\nMKV", "CLUSTAL\n\na MKV"])
def test_a_compressed_file_of_endless_gaps_or_line_ends_is_refused(tmp_path, head, filler):
    gigabytes = gzip.compress(head.encode()) + gzip.compress(filler.encode() * 10**6) * 5000
    (tmp_path / "in.gz").write_bytes(gigabytes)
    with pytest.raises(colinea.TooLargeError, match=r"in\.gz: has a run of more than 50,000,000"):
        colinea.read_alignment(tmp_path / "in.gz")


@pytest.mark.parametrize(("head", "opening"), [(">a\n", "A"), ("", "\n>a\nA"), ("CLUSTAL\n", "A")])
def test_endless_gaps_with_a_few_residues_stop_before_memory_runs_out(monkeypatch, head, opening):
    monkeypatch.setattr("colinea.runtime.machine.usable_memory", lambda: 50e6)
    with pytest.raises(colinea.TooLargeError, match="reading it needs about"):
        colinea.read_alignment(Endless(head, opening + "-" * 10**6))


def test_a_sequence_past_the_limit_is_named():
    with pytest.raises(colinea.TooLargeError, match=r"record 2 \('seq2'\): has more than"):
        colinea.align(["ACGT", "A" * 10_000_001])


@pytest.mark.parametrize(("limit", "unit"), [("SEQUENCES", "sequences"), ("RESIDUES", "residues")])
def test_endless_records_are_refused_without_reading_them_all(monkeypatch, limit, unit):
    monkeypatch.setattr(f"colinea.data.records.MOST_{limit}", 1000)
    with pytest.raises(colinea.TooLargeError, match=f"more than 1,000 {unit}"):
        colinea.align(Endless("", ">a\nMKV\n" * 100))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_under_a_memory_cap_the_refusal_names_a_method_that_fits(tmp_path):
    def run(method):
        return subprocess.run(
            [sys.executable, "-m", "colinea", "align", tmp_path / "in.fa", "-m", method, "-t", "1"],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600_000_000,) * 2),
            capture_output=True,
            text=True,
        )

    root = random_sequence(60)
    (tmp_path / "in.fa").write_text(fasta(root + random_sequence(5, k) for k in range(2000)))
    refused = run("probpfp")
    assert (refused.returncode, refused.stdout) == (1, "")
    message = (
        r"colinea: error: .* needs about .* only 600 MB can be used; --method (\w+) would fit\n"
    )
    assert run(re.fullmatch(message, refused.stderr)[1]).stdout.count(">") == 2000
