import gzip
import io
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import colinea
from colinea.io.streams import open_output, read_text, stream_pieces


def write(path, content=b"new"):
    with open_output(path) as stream:
        stream.write(content)


def test_a_failure_harms_no_file(tmp_path):
    def interrupted():
        with open_output(tmp_path / "out.fa") as stream:
            stream.write(b"half")
            raise KeyboardInterrupt

    (tmp_path / "out.fa").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.fa": "old"}


def test_a_link_and_the_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write(link)
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_pipe_is_written_directly(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(read_text, tmp_path / "pipe")
        write(tmp_path / "pipe")
        assert received.result() == "new"


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_compressed_output_is_the_same_every_time(tmp_path, suffix):
    paths = [tmp_path / (name + suffix) for name in "ab"]
    for path in paths:
        write(path, b"ACGT" * 100)
    assert read_text(paths[0]) == "ACGT" * 100
    assert paths[0].read_bytes() == paths[1].read_bytes() != b"ACGT" * 100
    assert read_text(paths[0].rename(tmp_path / "plain.fa")) == "ACGT" * 100
    with pytest.raises(colinea.InputError, match="damaged or cut short"):
        list(stream_pieces(io.BytesIO(paths[1].read_bytes()[:-5]), "input"))


@pytest.mark.parametrize("content", [b"BZ text", gzip.compress(b"BZ text")])
def test_content_counts_for_more_than_the_name(tmp_path, content):
    (tmp_path / "in.xz").write_bytes(content)
    with (tmp_path / "in.xz").open("rb") as stream:
        assert (list(stream_pieces(stream, "input")), stream.closed) == (["BZ text"], False)
