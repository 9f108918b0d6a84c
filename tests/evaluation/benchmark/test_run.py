import csv
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from Bio.Align import substitution_matrices

import colinea
from colinea.evaluation.benchmark.api import benchmark, read_results
from colinea.evaluation.benchmark.commands import Command
from colinea.evaluation.benchmark.sets import load_set

# Pads each sequence on the right, and returns them reversed and in lower case, as some tools do.
PADDER = """
import sys
words = (open(sys.argv[1]) if sys.argv[1:] else sys.stdin).read().split()
width = max(map(len, words[1::2]))
with open(sys.argv[2], "w") if sys.argv[2:] else sys.stdout as output:
    for name, residues in reversed(list(zip(words[::2], words[1::2]))):
        print(name, residues.lower().ljust(width, "-"), sep="\\n", file=output)
"""


def python(code):
    return shlex.join([sys.executable, "-S", "-c", code])


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def results(tmp_path):
    return tmp_path / "my results?.sqlite"


@pytest.mark.parametrize("threads", [1, 2])
def test_scores_are_those_of_aligning_and_scoring(small_set, threads):
    table = benchmark(small_set, ["accurate"], threads=threads)
    for name, sp in zip(table.families["name"], table["sp"][:, 0], strict=True):
        alignment = colinea.align(small_set / "in" / f"{name}.fa", "accurate")
        assert sp == colinea.score(alignment, small_set / "ref" / f"{name}.fa").sp
    assert table.families["sequences"].tolist() == [3, 4] * 3
    assert (table["cpu_seconds"] > 0).all()
    assert (table["peak_bytes"] > 1e6).all()


@pytest.mark.parametrize("arguments", ["", "{in}", "{in} {out}"])
def test_an_outside_command(small_set, arguments):
    table = benchmark(small_set, [Command("pad", f"{python(PADDER)} {arguments}")], only=["*_3"])
    reference = colinea.read_alignment(small_set / "ref" / "sup_3.fa")
    padded = [row.replace("-", "").ljust(reference.width, "-") for row in reference.rows]
    assert table["sp"].tolist() == [[colinea.score(padded, reference).sp]]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("raise SystemExit('no licence')", "exit status 1: no licence"),
        ("pass", "wrote no alignment"),
        ("print('>s0000000\\nACD')", "missing from the output"),
        ("for k in range(3): print(f'>s{k:07}\\nACD')", "came back with 3"),
        ("import time; time.sleep(60)", "stopped after 0.3 s"),
    ],
)
def test_a_failure_is_recorded_and_stops_nothing(small_set, code, message):
    command = Command("bad", python(code), timeout=0.3 if "sleep" in code else None)
    table = benchmark(small_set, [command, "accurate"], only=["sup_0"])
    assert message in table.errors[0, 0]
    assert table.succeeded.tolist() == [[False, True]]


def test_only_missing_and_failed_runs_are_made_again(small_set, results):
    benchmark(small_set, ["accurate"], results, only=["twi"])
    sql(results, "UPDATE runs SET sp = -1")
    sql(results, "UPDATE runs SET error = 'killed' WHERE family = 1")
    assert (benchmark(small_set, ["accurate"], results)["sp"] == -1).sum() == 1
    assert (benchmark(small_set, ["accurate"], results, redo=True)["sp"] > 0).all()


def test_runs_of_different_things_are_never_mixed(small_set, results):
    before = benchmark(small_set, ["accurate"], results, sample=1)
    with pytest.raises(colinea.InputError, match="--redo"):
        benchmark(small_set, ["accurate"], results, threads_each=2)
    (small_set / "in" / f"{before.families['name'][0]}.fa").write_text(">a\nACD\n")
    with pytest.raises(colinea.InputError, match="another version"):
        benchmark(small_set, ["accurate"], results)
    assert read_results(results)["sp"] == before["sp"]


def test_other_files_are_refused_and_unharmed(small_set, results):
    sql(results, "CREATE TABLE mine (x)")
    with pytest.raises(colinea.InputError, match="not a Colinea results file"):
        benchmark(small_set, ["accurate"], results)
    assert sql(results, "SELECT name FROM sqlite_master") == [("mine",)]
    with pytest.raises(colinea.InputError, match="not a database"):
        benchmark(small_set, ["accurate"], small_set / "in" / "sup_0.fa")
    results.unlink()
    benchmark(small_set, ["accurate"], results, sample=1)
    sql(results, "PRAGMA user_version = 99")
    with pytest.raises(colinea.InputError, match="version 99"):
        read_results(results)


def test_a_file_that_was_edited_with_sql(small_set, results):
    benchmark(small_set, ["fast", "amps"], results, sample=2)
    sql(results, "DELETE FROM methods WHERE name = 'fast'")
    assert read_results(results).methods == ["amps"]
    sql(results, "UPDATE runs SET sp = 'high'")
    with pytest.raises(colinea.InputError, match="is damaged"):
        read_results(results)


def test_damaged_bytes_give_results_or_one_line(small_set, results, colinea_main):
    benchmark(small_set, ["fast"], results, sample=2)
    whole, generator = np.fromfile(results, np.uint8), np.random.default_rng(0)
    for place in generator.choice(np.flatnonzero(whole), 100):
        damaged = whole.copy()
        damaged[place] = generator.integers(256)
        damaged.tofile(results)
        status, _, message = colinea_main("benchmark", "-o", results, "--export", "-")
        assert (status, message.count("\n")) in [(0, 0), (1, 1)]


def test_a_sample_covers_every_subset(small_set):
    assert [case.name for case in load_set(small_set, sample=3)] == ["sup_1", "sup_3", "twi_5"]


def test_a_set_without_references_is_timed(small_set, results, colinea_main):
    shutil.rmtree(small_set / "ref")
    page = results.with_name("page.html")
    status, output, _ = colinea_main("benchmark", small_set, "-o", results, "--report", page)
    assert (status, b"CPU s" in output, b"SP" in output) == (0, True, False)
    assert np.isnan(read_results(results)["sp"]).all()


def test_the_command_sweeps_and_exports(small_set, results, colinea_main):
    (small_set / "in" / "sup_0.fa").rename(small_set / "in" / "=1+1.fa")
    (small_set / "ref" / "sup_0.fa").rename(small_set / "ref" / "=1+1.fa")
    status, output, _ = colinea_main(
        "benchmark", small_set, "-m", "accurate:seed=1,2", "-o", results
    )
    assert (status, b"parameter sweeps" in output) == (0, True)
    export = results.with_name("runs.tsv")
    _, output, _ = colinea_main("benchmark", "-o", results, "--statistics", "--export", export)
    assert b"Wilcoxon" in output
    runs = list(csv.DictReader(export.read_text().splitlines(), delimiter="\t"))
    assert (len(runs), runs[0]["name"], runs[1]["method"]) == (12, "'=1+1", "accurate:seed=2")
    assert float(runs[-1]["tc"]) == pytest.approx(read_results(results)["tc"][-1, -1])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-m", "acurate"], 2, "unknown method"),
        (["-m", "accurate", "accurate"], 2, "two methods are named"),
        (["-m", "accurate:seed"], 2, "a sweep is"),
        (["--command", "x=no-such-aligner {in}"], 2, "there is no program"),
        (["--command", "x=cat {in} > {out}"], 2, "no shell"),
        (["--command", "x=false", "--sample", 1], 1, "1 of 1 runs failed"),
        (["--command", "x=cat", "--timeout", "-1"], 2, "above 0"),
        (["--merge", "other"], 2, "takes no set"),
        (["-o", "-"], 2, "not in a pipe"),
        (["--only", "RV99"], 1, "no families match"),
    ],
)
def test_the_command_explains_a_fault(small_set, results, colinea_main, arguments, status, message):
    found, _, messages = colinea_main("benchmark", small_set, "-o", results, *arguments)
    assert (found, message in messages) == (status, True)


def test_a_sweep_over_files_is_named_as_typed(small_set, results, colinea_main, monkeypatch):
    monkeypatch.chdir(small_set)
    Path("mine.txt").write_text(str(substitution_matrices.load("PAM250")))
    colinea_main("benchmark", ".", "-m", "amps:matrix=mine.txt,PAM250", "-o", results)
    table = read_results(results)
    assert table.methods == ["amps:matrix=mine.txt", "amps:matrix=PAM250"]
    assert (table["sp"][:, 0] == table["sp"][:, 1]).all()


def test_results_are_merged_whole_or_not_at_all(small_set, results, colinea_main):
    other, threaded = results.with_name("other"), results.with_name("threaded")
    benchmark(small_set, ["fast", "amps"], results, only=["sup"])
    wanted = benchmark(small_set, ["fast", "F.NJ.P"], other, only=["*_3", "twi"])
    benchmark(small_set, ["K.NJ.P", "fast"], threaded, sample=1, threads_each=2)

    def merged(*options):
        status = colinea_main("benchmark", "-o", results, "--merge", *options)[0]
        table = read_results(results)
        return status, dict(zip(table.methods, table.succeeded.sum(axis=0), strict=True))

    assert merged(threaded) == (1, {"fast": 4, "amps": 4})
    assert merged(results) == (2, {"fast": 4, "amps": 4})
    assert merged(other, "-m", "fast") == (0, {"fast": 6, "amps": 4})
    assert merged(other, "--redo") == (0, {"fast": 3, "amps": 4, "F.NJ.P": 3})
    found = read_results(results).of_methods(wanted.methods)
    assert (found["cpu_seconds"][3:] == wanted["cpu_seconds"]).all()
    assert (found.families["identity"][3:] == wanted.families["identity"]).all()


def test_a_viewer_can_search_the_report_and_names_stay_text(
    small_set, results, colinea_main, open_page
):
    name, path = "<img/src=$x_$>", results.with_name("report.html")
    command = f"{name.replace('=', '')}={python(PADDER)}"
    colinea_main("benchmark", small_set, "-m", "accurate", "--command", command, "-o", results)
    colinea_main("benchmark", "-o", results, "--report", path)
    page = open_page(path)
    assert (page.locator("svg text", has_text="<img").count(), page.locator("img").count()) == (
        2,
        0,
    )
    page.fill("input", "TWI")
    page.click(".families th:has-text('Mean length')")
    names = page.locator(".families tbody tr:visible td:first-child")
    assert names.all_inner_texts() == ["twi_5", "twi_4"]


@pytest.mark.parametrize(
    ("folder", "names", "is_oxbench"),
    [
        ("mine", ["1t46", "2trx", "globins"], False),
        ("mine", ["12s103", "_22t40", "_4"], True),
        ("OXBench-1.3", ["4", "8", "12"], True),
    ],
)
def test_only_oxbench_gets_its_tables(small_set, results, colinea_main, folder, names, is_oxbench):
    for k, name in enumerate(names):
        for part in (small_set / "in", small_set / "ref"):
            (part / f"sup_{k}.fa").rename(part / f"{name}.fa")
    benchmark(small_set.rename(small_set.with_name(folder)), ["fast"], results, only=names)
    for options in (["--statistics"], ["--report", "-"]):
        output = colinea_main("benchmark", "-o", results, *options)[1]
        assert (b"Unique wins" in output, b"by OXBench" in output) == (True, is_oxbench)


@pytest.mark.skipif(not shutil.which("probalign"), reason="needs Probalign")
def test_probalign_scores_as_published(benchmark_data):
    table = benchmark(benchmark_data / "sabmark", ["probalign"])
    assert [round(100 * table[name].mean(), 2) for name in ("sp", "tc")] == [59.53, 38.63]


def test_the_strategies_share_a_run_but_not_their_scores(small_set):
    together = benchmark(small_set, ["strategies"], only=["twi_5"])
    apart = benchmark(small_set, ["K.NJ.P", "F.SLMAX.CI"], only=["twi_5"])
    assert together.succeeded.sum() == 80
    assert (together.of_methods(apart.methods)["sp"] == apart["sp"]).all()
