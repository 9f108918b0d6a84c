"""Files, pipes and compression. "-" is standard input or output."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

from colinea.data.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


class _Compression(NamedTuple):
    module: str
    magic: tuple[bytes, ...]


COMPRESSIONS = {
    ".gz": _Compression("gzip", (b"\x1f\x8b",)),
    ".bz2": _Compression("bz2", tuple(b"BZh%d" % level for level in range(1, 10))),
    ".xz": _Compression("lzma", (b"\xfd7zXZ\x00",)),
}


def source_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_text(path: PathLike) -> str:
    """Reads once, without seeking. Compression is known by content, not by name.

    Bytes that are not UTF-8 are kept as escapes, which `encode_text` restores.
    """
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    for compression in COMPRESSIONS.values():
        if data.startswith(compression.magic):
            try:
                data = import_module(compression.module).decompress(data)
            except MemoryError:
                raise
            except Exception as error:  # each module has errors of its own
                raise InputError(
                    f"{source_name(path)}: the compressed data is damaged or cut short ({error})"
                ) from error
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()


def encode_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, which a rename must not replace."""
    names_descriptor = str(path).startswith(("/dev/fd/", "/dev/std", "/proc/"))
    return names_descriptor or (path.exists() and not path.is_file())


def check_writable(path: PathLike) -> None:
    """Raises now what writing would raise after the work is done."""
    target = Path(path)
    if target.is_dir():
        raise IsADirectoryError(f"{path}: is a folder, not a file")
    if path == "-" or _is_stream(target):
        return
    folder = target.resolve().parent
    if not folder.is_dir():
        raise FileNotFoundError(f"{path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise PermissionError(f"{path}: no permission to write there")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes beside the file, and renames over it only once all is written."""
    target = path.resolve()
    partial = target.with_name(f".colinea-{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def _compressing(stream: BinaryIO, suffix: str) -> AbstractContextManager[BinaryIO]:
    if suffix not in COMPRESSIONS:
        return nullcontext(stream)
    module = import_module(COMPRESSIONS[suffix].module)
    # gzip would stamp the time and the temporary name, and so differ from run to run.
    compressor: BinaryIO = (
        module.GzipFile("", "wb", 6, stream, mtime=0)
        if suffix == ".gz"
        else module.open(stream, "wb")
    )
    return compressor


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """Compresses as the suffix says. A failure leaves no partial file and harms no existing one."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    check_writable(path)
    target = Path(path)
    with (
        target.open("ab") if _is_stream(target) else _replacing(target) as raw,
        _compressing(raw, target.suffix.lower()) as stream,
    ):
        yield stream
