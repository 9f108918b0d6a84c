import subprocess
import sys

import pytest

import colinea
from colinea.methods.registry import METHODS, STRATEGIES
from simulate import family, fasta, true_alignment

ALIGNMENT = colinea.read_alignment(true_alignment(4, 130, indel=0.06))


@pytest.fixture
def aligned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    colinea.write_alignment(ALIGNMENT, "in.fa")
    return tmp_path / "in.fa"


@pytest.mark.parametrize("format", ["clustal", "stockholm", "phylip", "nexus", "msf", "pir"])
def test_convert_changes_no_row(colinea_main, aligned, tmp_path, format):
    assert colinea_main("convert", aligned, "-o", f"a.{format}.gz", "-f", format)[0] == 0
    colinea.convert(f"a.{format}.gz", "b.fa")
    assert colinea.read_alignment("b.fa").rows == ALIGNMENT.rows


def test_convert_takes_the_suffix_and_the_type(colinea_main, tmp_path):
    (tmp_path / "in.fa").write_text(">a\nACGT\n>b\nAC-T\n")
    colinea_main("convert", tmp_path / "in.fa", "-o", tmp_path / "out.nex", "--type", "protein")
    assert "datatype=protein" in (tmp_path / "out.nex").read_text()


def test_trim_writes_what_the_library_gives(colinea_main, aligned, tmp_path):
    status, output, messages = colinea_main("trim", aligned, "--max-gaps", 0.2, "--report", "a")
    colinea.write_alignment(colinea.trim(aligned, max_gaps=0.2, report="b"), "b.fa")
    assert (status, output, messages) == (0, (tmp_path / "b.fa").read_bytes(), "")
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text()


def test_trim_without_a_limit_says_so(colinea_main, tmp_path):
    (tmp_path / "in.fa").write_text(text := ">a\nMKV\n>b\nM-V\n")
    status, output, messages = colinea_main("trim", tmp_path / "in.fa")
    assert (status, output.decode(), "nothing was trimmed" in messages) == (0, text, True)


@pytest.mark.parametrize(
    "command",
    [
        "convert in.fa -o in.fa",
        "trim in.fa -o in.fa",
        "trim in.fa -o out.fa --report in.fa",
        "trim in.fa -o out.fa --report out.fa",
        "concat . -o in.fa",
        "concat in.fa -o out.fa --partitions out.fa",
    ],
)
def test_no_output_replaces_an_input_or_another(colinea_main, aligned, tmp_path, command):
    assert colinea_main(*command.split())[0] == 2
    assert (list(tmp_path.iterdir()), colinea.read_alignment(aligned)) == ([aligned], ALIGNMENT)


def test_a_failed_concat_writes_neither_file(colinea_main, aligned, tmp_path):
    (tmp_path / "twice.fa").write_text(">a 1\nMEF\n>a 2\nMEL\n")
    status, _, messages = colinea_main("concat", ".", "-o", "all.phy", "--partitions", "parts")
    assert (status, len(messages.splitlines()), "twice.fa: record 2" in messages) == (1, 1, True)
    assert {path.name for path in tmp_path.iterdir()} == {"in.fa", "twice.fa"}


@pytest.mark.parametrize(
    "command",
    ["align", "add in.fa", "merge in.fa", "convert", "trim", "concat", "advise --run"],
)
@pytest.mark.parametrize("name", ["out.pdf", "out.gb.gz"])
def test_an_unknown_suffix_is_refused(colinea_main, aligned, tmp_path, command, name):
    status, _, messages = colinea_main(*command.split(), aligned, "-o", name)
    assert (status, list(tmp_path.iterdir())) == (2, [aligned])
    assert messages.startswith(f"colinea: error: {name}: .{name.split('.')[1]} is no alignment")


@pytest.mark.parametrize("options", ["out", "out.txt", "out.gz", "./out.FA", "out.v2 -f fasta"])
def test_a_name_that_promises_no_other_format_gets_fasta(colinea_main, aligned, options):
    assert colinea_main("convert", aligned, "-o", *options.split()) == (0, b"", "")
    assert colinea.read_alignment(options.split()[0]) == ALIGNMENT


@pytest.mark.parametrize("command", ["align", "batch"])
def test_help_lists_the_methods_and_their_settings(colinea_main, command):
    status, output, _ = colinea_main(command, "--help")
    listing = output.decode().partition("methods, and their settings")[2]
    assert status == 0
    for name in METHODS.keys() - STRATEGIES.keys():
        assert f"\n  {name} " in listing
        assert all(f"{key}=" in listing for key in vars(METHODS[name]()).keys() - {"seed"})
    assert "{NJ,UPGMA,SLMIN,SLMAX}" in listing


def test_a_run_loads_no_method_for_the_help(tmp_path):
    (tmp_path / "in.fa").write_text(fasta(family(3)))
    script = "import sys, colinea.cli; colinea.cli.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "align", tmp_path / "in.fa"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "colinea.methods.auto" in loaded
    assert not {"colinea.methods.deep", "colinea.methods.strategy"} & set(loaded)
