import csv
import gzip
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import colinea
from simulate import family, fasta


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for k in range(12):
        (tmp_path / "in" / f"og.{k}.faa").write_text(fasta(family(3, 40, k)))
    (tmp_path / "in" / "large.fasta.gz").write_bytes(gzip.compress(fasta(family(20, 200)).encode()))
    (tmp_path / "in" / ".DS_Store").write_bytes(b"\0")
    return tmp_path / "in"


@pytest.mark.parametrize("threads", [1, 2])
def test_each_family_is_aligned_as_it_would_be_alone(colinea_main, folder, tmp_path, threads):
    assert colinea_main("batch", folder, "-o", tmp_path / "out", "-t", threads) == (0, b"", "")
    sources = {f"og.{k}.fa": f"og.{k}.faa" for k in range(12)} | {"large.fa": "large.fasta.gz"}
    assert {path.name for path in (tmp_path / "out").glob("*.fa")} == set(sources)
    for target, source in sources.items():
        assert colinea.read_alignment(tmp_path / "out" / target) == colinea.align(folder / source)


def test_a_failed_family_does_not_stop_the_others(colinea_main, folder, tmp_path):
    (folder / "og.3.faa").write_text(">a\nMK%V\n")
    status, _, messages = colinea_main("batch", folder, "-o", tmp_path / "out", "-t", 2)
    assert (status, len(list((tmp_path / "out").glob("*.fa")))) == (1, 12)
    assert "og.3.faa: record 1" in messages
    assert "1 of 13 families failed" in messages


def test_two_inputs_with_one_name_are_refused_first(colinea_main, folder, tmp_path):
    (folder / "large.fa").write_text(">a\nMKV\n")
    status, _, messages = colinea_main("batch", folder, "-o", tmp_path / "out")
    assert (status, (tmp_path / "out").exists()) == (1, False)
    assert "would both be written" in messages


def test_an_output_never_replaces_an_input(colinea_main, folder):
    (own := folder / "own.fa").write_text(">a\nM-KV\n")
    (tree := folder / "og.1.nwk").write_text("(seq1,seq2,seq3);")
    for inputs, message in [
        ([folder], "holds the inputs"),
        ([own], "own.fa: would replace an input"),
        ([folder / "og.1.faa", "--tree-in", folder, "--tree-out"], "nwk: would replace an input"),
    ]:
        status, _, messages = colinea_main("batch", *inputs, "-o", folder)
        assert (status, message in messages) == (2, True)
    assert (own.read_text(), tree.read_text()) == (">a\nM-KV\n", "(seq1,seq2,seq3);")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_full_disk_stops_the_batch_and_it_resumes(colinea_main, folder, tmp_path, threads):
    (out := tmp_path / "out").mkdir()
    (out / "og.5.fa").symlink_to("/dev/full")
    message = f"colinea: error: {out / 'og.5.fa'}: No space left on device\n"
    assert colinea_main("batch", folder, "-o", out, "-t", threads) == (1, b"", message)
    assert not (out / "summary.tsv").exists()
    (out / "og.5.fa").unlink()
    assert colinea_main("batch", folder, "-o", out)[0] == 0
    assert (statuses(out)["large"], statuses(out)["og.5"]) == ("reused", "aligned")


def statuses(folder):
    with (folder / "summary.tsv").open() as stream:
        return {row["family"]: row["status"] for row in csv.DictReader(stream, delimiter="\t")}


def results(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.fa")}


def test_only_what_changed_is_done_again(colinea_main, folder, tmp_path):
    out = tmp_path / "out"
    colinea_main("batch", folder, "-o", out)
    expected = results(out)
    # An edit that keeps the size and the time, a result cut short, and one that is gone.
    before = (folder / "og.1.faa").stat()
    (folder / "og.1.faa").write_text((folder / "og.1.faa").read_text().replace("seq", "new"))
    os.utime(folder / "og.1.faa", ns=(before.st_atime_ns, before.st_mtime_ns))
    (out / "og.2.fa").write_bytes(expected["og.2.fa"][:50])
    (out / "og.3.fa").unlink()
    assert colinea_main("batch", folder, "-o", out)[0] == 0
    redone = {name for name, status in statuses(out).items() if status != "reused"}
    assert redone == {"og.1", "og.2", "og.3"}
    assert results(out) == expected | {"og.1.fa": expected["og.1.fa"].replace(b"seq", b"new")}
    colinea_main("batch", folder, "-o", out, "-m", "fast")
    assert set(statuses(out).values()) == {"aligned"}


def test_the_old_result_of_a_family_that_now_fails_is_set_aside(colinea_main, folder, tmp_path):
    out = tmp_path / "out"
    colinea_main("batch", folder, "-o", out)
    old = (out / "og.3.fa").read_bytes()
    (folder / "og.3.faa").write_text("")
    assert colinea_main("batch", folder, "-o", out)[0] == 1
    assert (statuses(out)["og.3"], (out / "og.3.fa").exists()) == ("failed", False)
    assert (out / "og.3.fa.stale").read_bytes() == old


def test_other_outputs_go_beside_the_alignment(colinea_main, folder, tmp_path):
    out, again = tmp_path / "out", tmp_path / "again"
    options = "-f", "clustal", "--tree-out", "--distances-out", "tsv", "-t", 2
    assert colinea_main("batch", folder, "-o", out, *options)[0] == 0
    assert {path.name for path in out.glob("og.1.*")} == {"og.1.aln", "og.1.nwk", "og.1.tsv"}
    (out / "og.2.nwk").unlink()
    status, _, messages = colinea_main("batch", folder, "-o", again, "--tree-in", out)
    assert (status, "there is no tree og.2.nwk" in messages) == (1, True)
    assert colinea.read_alignment(again / "large.fa") == colinea.read_alignment(out / "large.aln")


def test_a_name_stays_text_in_the_summary(colinea_main, tmp_path):
    (tmp_path / '=1+"2\t.fa').write_text(">a\nMKV\n")
    colinea_main("batch", tmp_path / '=1+"2\t.fa', "-o", tmp_path / "out")
    assert statuses(tmp_path / "out") == {"'=1+\"2\t": "aligned"}


@pytest.fixture(scope="module")
def proteome(tmp_path_factory):
    """A folder of families, and what a local run makes of them."""
    folder, out = tmp_path_factory.mktemp("in"), tmp_path_factory.mktemp("out")
    for k in range(150):
        (folder / f"og{k}.fa").write_text(fasta(family(6, 120, k)))
    colinea.align_files(folder, out, threads=1)
    return folder, results(out)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_a_killed_run_resumes_and_leaves_no_worker(colinea_main, proteome, tmp_path):
    folder, expected = proteome
    command = [sys.executable, "-m", "colinea", "batch", folder, "-o", tmp_path, "-t", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        wait_until(lambda: len(list(tmp_path.glob("*.fa"))) > 5)
        process.kill()
        process.stdout.read()  # ends when every process that holds the pipe has gone
    (tmp_path / ".colinea-0123.partial").write_text(">half")
    with (tmp_path / ".colinea-journal").open("a") as journal:
        journal.write('1 0123 ["og1", "')
    assert colinea_main("batch", folder, "-o", tmp_path)[0] == 0
    assert results(tmp_path) == expected
    assert set(statuses(tmp_path).values()) == {"aligned", "reused"}
    assert not list(tmp_path.glob(".*.partial"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_the_group_stops_it_quietly(proteome, tmp_path, number):
    folder, expected = proteome
    command = [sys.executable, "-m", "colinea", "batch", folder, "-o", tmp_path, "-t", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, process_group=0) as process:
        wait_until(lambda: any(tmp_path.glob("*.fa")))
        os.killpg(process.pid, number)
        assert process.stderr.read() == b""
    assert process.returncode == 128 + number
    assert results(tmp_path).items() < expected.items()
    assert {path.name for path in tmp_path.iterdir()} == {*results(tmp_path), ".colinea-journal"}


def test_any_executor_gives_the_same_bytes(proteome, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        outcomes = colinea.align_files(proteome[0], tmp_path, executor=pool)
    assert (len(outcomes), results(tmp_path)) == (150, proteome[1])


@pytest.fixture
def cluster(tmp_path):
    """A Dask scheduler and two workers on loopback: its address, and their processes."""
    distributed = pytest.importorskip("distributed")
    contact, processes = tmp_path / "scheduler.json", []

    def start(role, *options):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [
            sys.executable,
            "-m",
            "dask",
            role,
            *local,
            "--scheduler-file",
            contact,
            *options,
        ]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        with distributed.Client(
            scheduler_file=contact, timeout=120, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.filterwarnings("ignore")  # Dask's own
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cluster, proteome, tmp_path):
    (address, workers), (folder, expected), out = cluster, proteome, tmp_path / "out"
    command = [sys.executable, "-m", "colinea", "batch", folder, "-o", out, "--scheduler", address]
    with subprocess.Popen(command) as process:
        wait_until(lambda: any(out.glob("*.fa")) or process.poll() is not None)
        workers[0].kill()
        done_at_the_kill = len(list(out.glob("*.fa")))
    assert done_at_the_kill < len(expected)
    assert (process.returncode, results(out)) == (0, expected)
    families = [family(4, 50, k) for k in range(5)]
    assert list(colinea.align_many(families, executor=address)) == list(
        map(colinea.align, families)
    )
