"""Files, pipes and compression. "-" is standard input or output."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple, Self, TypeAlias, cast

from colinea.data.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]

# The names under which files are written, until they are whole.
PARTIAL_FILES = ".colinea-*.partial"


class _Compression(NamedTuple):
    module: str
    magic: tuple[bytes, ...]


COMPRESSIONS = {
    ".gz": _Compression("gzip", (b"\x1f\x8b",)),
    ".bz2": _Compression("bz2", tuple(b"BZh%d" % level for level in range(1, 10))),
    ".xz": _Compression("lzma", (b"\xfd7zXZ\x00",)),
}
_MAGIC_BYTES = 6
_PIECE = 1 << 21  # characters


def source_name(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_pieces(path: PathLike) -> Iterator[str]:
    """The text, a few megabytes at a time. Reads once, without seeking."""
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
        yield from stream_pieces(stream, source_name(path))


def stream_pieces(stream: IO[Any], source: str) -> Iterator[str]:
    """Compression is known by content, not by name. The stream is left open.

    Bytes that are not UTF-8 are kept as escapes, which `encode_text` restores.
    """
    if isinstance(head := stream.read(_MAGIC_BYTES), str):
        yield head + stream.read(_PIECE)
        yield from iter(lambda: stream.read(_PIECE), "")
        return
    raw: IO[bytes] = io.BufferedReader(_Rejoined(head, stream))
    compression = next(
        (kind for kind in COMPRESSIONS.values() if head.startswith(kind.magic)), None
    )
    if compression:
        raw = import_module(compression.module).open(raw)
    with io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape") as text:
        try:
            yield from iter(lambda: text.read(_PIECE), "")
        except Exception as error:  # each compression module has errors of its own
            if not compression or isinstance(error, MemoryError):
                raise
            raise InputError(
                f"{source}: the compressed data is damaged or cut short ({error})"
            ) from error


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = head, rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head or self._rest.read(len(buffer))
        self._head = b""
        buffer[: len(data)] = data
        return len(data)


def read_text(path: PathLike) -> str:
    return "".join(read_pieces(path))


def split_compression(name: str) -> tuple[str, str]:
    """A file's name without its compression suffix, and that suffix if it has one."""
    suffix = name[name.rfind(".") :].lower()
    return (name[: -len(suffix)], suffix) if suffix in COMPRESSIONS else (name, "")


def encode_text(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class _Decoding(io.RawIOBase):
    """Writers give whole lines or more, so no character is split."""

    def __init__(self, target: IO[str]) -> None:
        self._target = target

    def write(self, data: Any) -> int:
        self._target.write(bytes(data).decode("utf-8", "surrogateescape"))
        return len(data)


def as_binary(stream: IO[Any]) -> BinaryIO:
    """An open file that takes bytes, even if it was opened for text."""
    is_text = isinstance(stream, io.TextIOBase) or hasattr(stream, "encoding")
    return cast(BinaryIO, _Decoding(stream) if is_text else stream)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, which a rename must not replace."""
    names_descriptor = str(path).startswith(("/dev/fd/", "/dev/std", "/proc/"))
    return names_descriptor or (path.exists() and not path.is_file())


def check_writable(path: PathLike) -> None:
    """Raises now what writing would raise after the work is done."""
    if path == "-":
        return
    target = Path(path)
    if target.is_dir() or os.fspath(path).endswith("/"):
        raise IsADirectoryError(f"{path}: is a folder, not a file")
    if is_stream(target):
        return
    folder = Path(os.path.realpath(path)).parent
    if not folder.is_dir():
        raise FileNotFoundError(f"{path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise PermissionError(f"{path}: no permission to write there")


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


class Outputs:
    """Files that are written beside their targets, and renamed only once all of them are whole."""

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}  # by the name that each is written under

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            for partial, target in () if failure else list(self._targets.items()):
                partial.replace(target)
                del self._targets[partial]
        finally:
            for partial in self._targets:
                with suppress(OSError):
                    partial.unlink()

    @contextmanager
    def open(self, path: PathLike, compression: str | None = None) -> Iterator[BinaryIO]:
        """`compression` is a suffix, by default the path's own. A pipe is written directly."""
        suffix = split_compression(os.fspath(path))[1] if compression is None else compression
        try:
            with self._open_raw(path) as raw:
                with _compressing(raw, suffix) as stream:
                    yield stream
                raw.flush()
        except OSError as error:
            if error.errno and (not error.filename or Path(error.filename) in self._targets):
                error.filename = "standard output" if path == "-" else os.fspath(path)
            raise

    def _open_raw(self, path: PathLike) -> AbstractContextManager[BinaryIO]:
        if path == "-":
            return nullcontext(sys.stdout.buffer)
        if is_stream(target := Path(path)):
            return target.open("ab")
        return self.open_file(Path(os.path.realpath(path)) if target.is_symlink() else target)

    @contextmanager
    def open_file(self, target: Path) -> Iterator[BinaryIO]:
        """How a regular file is written."""
        partial = target.with_name(PARTIAL_FILES.replace("*", os.urandom(6).hex()))
        self._targets[partial] = target
        with partial.open("xb") as stream:
            with suppress(FileNotFoundError):
                partial.chmod(target.stat().st_mode)
            yield stream


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """Compresses as the suffix says. A failure leaves no partial file and harms no existing one."""
    check_writable(path)
    with Outputs() as outputs, outputs.open(path) as stream:
        yield stream
