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
from simulate import family, fasta, random_sequence

# As that release wrote them, for two short proteins with --tree-out.
JOURNAL_OF_0_1_0 = (
    '1 44b5e98ab90738a156cadbb07d9e8dc7 ["og", "14ba5216ac44447d3ab1b39c532dd3b1", {"og.fa": '
    '"2aa0880fe78492c7745e9e26cb24a58c", "og.nwk": "ecee0dc1fec180970711c4d83c1cdf86"}, [2, 6'
    ', "protein", 0.0033, []]]\n'
)
TREE_OF_0_1_0 = "(a:0.03895940780639651,b:0.03895940780639651);\n"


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


def names(folder, pattern="og.1.*"):
    return {path.name for path in folder.glob(pattern)}


@pytest.mark.parametrize("threads", [1, 2])
def test_old_files_do_not_stay_beside_a_changed_alignment(colinea_main, folder, tmp_path, threads):
    batch = "batch", folder, "-o", (out := tmp_path / "out"), "-t", threads
    colinea_main(*batch, "--tree-out", "--confidence")
    colinea_main(*batch)
    assert names(out) == {"og.1.fa", "og.1.nwk", "og.1.confidence.tsv"}  # which still hold
    (folder / "og.1.faa").write_text(fasta(family(4, 50, 99)))
    assert colinea_main(*batch)[0] == 0
    assert names(out) == {"og.1.fa", "og.1.nwk.stale", "og.1.confidence.tsv.stale"}
    assert names(out, "*.stale") == names(out, "og.1.*.stale")


def test_an_old_file_that_is_now_an_input_stays(colinea_main, folder, tmp_path):
    colinea_main("batch", folder, "-o", (out := tmp_path / "out"), "--tree-out")
    assert colinea_main("batch", folder, "-o", out, "--tree-in", out)[0] == 0
    assert colinea_main("batch", out / "og.1.fa", "-o", out, "-f", "msf")[0] == 0
    assert names(out) == {"og.1.fa", "og.1.nwk", "og.1.msf"}


def test_batches_that_share_a_folder_have_one_summary(colinea_main, folder, tmp_path):
    out, paths, seen = tmp_path / "out", sorted(folder.glob("og*")), []

    def run_another(_stage, done, _total):
        if done == 2:
            seen.append(colinea_main("batch", *paths[6:], "-o", out, "-t", 1))
            seen.append((out / "summary.tsv").exists())

    colinea.align_files(paths[:6], out, threads=1, progress=run_another)
    (status, _, messages), had_summary = seen
    assert (status, had_summary) == (0, False)
    assert "gets no summary.tsv until another batch has finished 6 families" in messages
    assert statuses(out) == {f"og.{k}": "aligned" for k in range(12)}


def test_a_stopped_batch_holds_back_the_summary_while_its_inputs_exist(folder, tmp_path):
    def stop(*_):
        raise KeyboardInterrupt

    out, (stopped, other) = tmp_path / "out", (folder / "og.1.faa", folder / "og.2.faa")
    with pytest.raises(KeyboardInterrupt):
        colinea.align_files(stopped, out, progress=stop)
    with pytest.warns(colinea.ColineaWarning, match="og.1.faa"):
        colinea.align_files(other, out)
    assert not (out / "summary.tsv").exists()
    stopped.unlink()
    colinea.align_files(other, out)
    assert statuses(out) == {"og.2": "reused"}


def test_a_failed_family_leaves_the_summary_with_its_input(colinea_main, folder, tmp_path):
    (folder / "bad.fa").write_text(">a\nMK%V\n")
    colinea_main("batch", folder, "-o", tmp_path / "out")
    (folder / "bad.fa").unlink()
    assert colinea_main("batch", folder, "-o", tmp_path / "out") == (0, b"", "")
    assert set(statuses(tmp_path / "out").values()) == {"reused"}


def test_a_journal_of_the_first_release_opens_and_is_redone(colinea_main, tmp_path):
    (out := tmp_path / "out").mkdir()
    (tmp_path / "og.fa").write_text(">a\nMKVLAT\n>b\nMKLAT\n")
    (out / "og.fa").write_text(aligned := ">a\nMKVLAT\n>b\nMK-LAT\n")
    (out / "og.nwk").write_text(TREE_OF_0_1_0)
    (out / ".colinea-journal").write_text(JOURNAL_OF_0_1_0)
    assert colinea_main("batch", tmp_path / "og.fa", "-o", out) == (0, b"", "")
    assert (statuses(out), (out / "og.fa").read_text()) == ({"og": "aligned"}, aligned)
    # Only an entry that was understood could tell that the tree is the batch's own.
    assert names(out, "og.*") == {"og.fa", "og.nwk.stale"}
    colinea_main("batch", tmp_path / "og.fa", "-o", out)
    assert statuses(out) == {"og": "reused"}


def test_another_version_redoes_everything(folder, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("colinea.batch.run.__version__", "0.1.0")
        colinea.align_files(folder, tmp_path / "out", threads=1)
    colinea.align_files(folder, tmp_path / "out", threads=1)
    assert set(statuses(tmp_path / "out").values()) == {"aligned"}


@pytest.mark.parametrize("threads", [1, 2])
def test_families_are_trimmed_as_trim_would(colinea_main, folder, tmp_path, threads):
    (folder / "og.1.faa").write_text(fasta([*family(6, 150), random_sequence(150, "foreign")]))
    out, limits = tmp_path / "out", {"max_gaps": 0.4, "mask_below": 0.5, "drop_outliers": True}
    options = "--max-gaps", 0.4, "--mask-below", 0.5, "--drop-outliers", "--report", "--tree-out"
    assert colinea_main("batch", folder, "-o", out, "-t", threads, *options)[0] == 0
    assert "record 7 ('seq7'): dropped" in (out / "summary.tsv").read_text()
    assert "seq7" not in (out / "og.1.nwk").read_text()
    for name, source in ("large", "large.fasta.gz"), ("og.2", "og.2.faa"):
        expected = colinea.trim(colinea.align(folder / source), **limits, report=tmp_path / "lost")
        assert colinea.read_alignment(out / f"{name}.fa") == expected
        assert (out / f"{name}.trim.tsv").read_text() == (tmp_path / "lost").read_text()
    colinea.align_files(folder, tmp_path / "again", threads=1, report=True, **limits)
    assert results(tmp_path / "again") == results(out)
    assert names(tmp_path / "again") == {"og.1.fa", "og.1.trim.tsv"}


def test_other_limits_of_trimming_redo_a_family(folder, tmp_path):
    runs = [colinea.align_files(folder / "og.1.faa", tmp_path, max_gaps=f) for f in (0.5, 0.5, 0)]
    assert [outcome.status for (outcome,) in runs] == ["aligned", "reused", "aligned"]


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
def start_cluster(tmp_path):
    """Starts a Dask scheduler and workers on loopback, and returns its address and the processes.

    Each process first runs the Python code that is given for it.
    """
    distributed = pytest.importorskip("distributed")
    contact, processes = tmp_path / "scheduler.json", []

    def start(role, code, *options):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        program = f"import sys\n{code}\nfrom dask.__main__ import main\nmain()"
        command = sys.executable, "-c", program, role, *local, "--scheduler-file", contact, *options
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))

    def start_all(scheduler="", workers=("", "")):
        start("scheduler", scheduler, "--port", "0")
        for code in workers:
            start("worker", code, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        options = {"scheduler_file": contact, "timeout": 120, "set_as_default": False}
        with distributed.Client(**options) as client:
            client.wait_for_workers(len(workers), timeout=120)
            return client.scheduler.address, processes

    yield start_all
    for process in processes:
        process.kill()
        process.wait()


WITHOUT_COLINEA = "sys.modules['colinea'] = None"


def batch_command(folder, out, address):
    return [sys.executable, "-m", "colinea", "batch", folder, "-o", out, "--scheduler", address]


@pytest.mark.filterwarnings("ignore")  # Dask's own
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(start_cluster, proteome, tmp_path):
    address, (_, *workers) = start_cluster(scheduler=WITHOUT_COLINEA)  # it needs none
    (folder, expected), out = proteome, tmp_path / "out"
    with subprocess.Popen(batch_command(folder, out, address)) as process:
        wait_until(lambda: any(out.glob("*.fa")) or process.poll() is not None)
        workers[0].kill()
        done_at_the_kill = len(list(out.glob("*.fa")))
    assert done_at_the_kill < len(expected)
    assert (process.returncode, results(out)) == (0, expected)
    families = [family(4, 50, k) for k in range(5)]
    assert list(colinea.align_many(families, executor=address)) == list(
        map(colinea.align, families)
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("code", "found"),
    [("import colinea; colinea.__version__ = '0.0.1'", "has 0.0.1"), (WITHOUT_COLINEA, "or none")],
)
def test_a_worker_of_another_version_stops_the_run(start_cluster, folder, tmp_path, code, found):
    address, _ = start_cluster(workers=[code])
    command = batch_command(folder, out := tmp_path / "out", address)
    finished = subprocess.run(command, capture_output=True, text=True, timeout=300)
    (line,) = finished.stderr.splitlines()
    assert line.startswith(f"colinea: error: every worker needs Colinea {colinea.__version__}")
    assert (finished.returncode, found in line) == (1, True)
    assert {path.name for path in out.iterdir()} == {".colinea-journal"}
    with pytest.raises(colinea.ColineaError, match=found):
        list(colinea.align_many([family(3)], executor=address, return_errors=True))


@pytest.mark.filterwarnings("ignore")
def test_a_lost_scheduler_gives_one_line_and_the_batch_resumes(start_cluster, proteome, tmp_path):
    address, (scheduler, _) = start_cluster(workers=[""])
    (folder, expected), out = proteome, tmp_path / "out"
    with subprocess.Popen(batch_command(folder, out, address), stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(out.glob("*.fa")) or process.poll() is not None)
        scheduler.kill()
        (line,) = process.communicate(timeout=300)[1].decode().splitlines()
    assert (process.returncode, "scheduler was lost" in line) == (1, True)
    assert not (out / "summary.tsv").exists()
    colinea.align_files(folder, out, threads=1)
    assert results(out) == expected
