import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from colinea.io.streams import open_output, read_text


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


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz"])
def test_compressed_output_is_the_same_every_time(tmp_path, suffix):
    paths = [tmp_path / (name + suffix) for name in "ab"]
    for path in paths:
        write(path, b"ACGT" * 100)
    assert read_text(paths[0]) == "ACGT" * 100
    assert paths[0].read_bytes() == paths[1].read_bytes() != b"ACGT" * 100
