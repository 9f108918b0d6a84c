"""Files, pipes and compression. "-" is standard input or output."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, Self, TypeAlias, cast

from colinea.data.errors import InputError, TooLargeError
from colinea.data.limits import require_memory

PathLike: TypeAlias = str | os.PathLike[str]

# The names under which files are written, until they are whole.
PARTIAL_FILES = ".colinea-*.partial"


_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# Only data that starts so is handed to xopen, whose import would slow every small run.
_COMPRESSED_STARTS = (b"\x1f", b"BZh", b"\xfd", b"(\xb5")
_COMPRESSION_LEVEL = 6  # gzip's own default
_PIECE = 1 << 21  # characters

# A few kilobytes of compressed data may unfold to gigabytes of nothing.
_LONGEST_BLANK = 50_000_000
_CONTENT = re.compile(r"[A-Za-z0-9]")
# A text is held several times over while it is parsed.
_BYTES_PER_CHARACTER = 4


def source_name(path: PathLike) -> str:
    """Names an input as messages do."""
    return "standard input" if path == "-" else os.fspath(path)


def read_pieces(path: PathLike) -> Iterator[str]:
    """Reads a file's text, a few megabytes at a time, once and without seeking."""
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
        yield from stream_pieces(stream, source_name(path))


def stream_pieces(stream: IO[Any], source: str) -> Iterator[str]:
    """Reads an open file's text, a few megabytes at a time, and leaves it open.

    Compression is known by content, not by name. Bytes that are not UTF-8 are kept as escapes,
    which `encode_text` restores.
    """
    is_text = isinstance(stream.read(0), str)
    pieces = _pieces(stream) if is_text else _decoded_pieces(stream, source)
    blank = 0
    for piece in pieces:
        blank = 0 if _CONTENT.search(piece) else blank + len(piece)
        if blank > _LONGEST_BLANK:
            raise TooLargeError(
                f"{source}: has a run of more than {_LONGEST_BLANK:,} gaps, spaces or line ends, "
                "the limit"
            )
        yield piece


def _pieces(text: IO[str]) -> Iterator[str]:
    return iter(lambda: text.read(_PIECE), "")


def _decoded_pieces(stream: IO[bytes], source: str) -> Iterator[str]:
    raw = io.BufferedReader(_Borrowed(stream))
    if not raw.peek().startswith(_COMPRESSED_STARTS):
        yield from _pieces(io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape"))
        return
    from xopen import xopen

    with xopen(raw, threads=0, encoding="utf-8-sig", errors="surrogateescape") as text:
        try:
            yield from _pieces(text)
        except MemoryError:
            raise
        except Exception as error:  # each compression has errors of its own
            raise InputError(
                f"{source}: the compressed data is damaged or cut short ({error})"
            ) from error


class _Borrowed(io.RawIOBase):
    """A stream that its readers cannot close, and without the name by which xopen would judge."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def require_room(characters: int, source: str) -> None:
    """Refuses to hold more of a source's text than can be parsed in memory."""
    require_memory(_BYTES_PER_CHARACTER * characters, f"{source}: reading it")


def join_pieces(pieces: Iterable[str], source: str) -> str:
    """Gathers a whole text, and stops as soon as it is too large for memory."""
    taken, size = [], 0
    for piece in pieces:
        size += len(piece)
        require_room(size, source)
        taken.append(piece)
    return "".join(taken)


def read_text(path: PathLike) -> str:
    """Reads the whole text of a file, which may be compressed."""
    return join_pieces(read_pieces(path), source_name(path))


def split_compression(name: str) -> tuple[str, str]:
    """Splits a file's name from its compression suffix, which is empty if it has none."""
    suffix = name[name.rfind(".") :].lower()
    return (name[: -len(suffix)], suffix) if suffix in _COMPRESSED_SUFFIXES else (name, "")


def encode_text(text: str) -> bytes:
    """Encodes as UTF-8, and restores the bytes that were not UTF-8 when they were read."""
    return text.encode("utf-8", "surrogateescape")


class _Decoding(io.RawIOBase):
    """Writers give whole lines or more, so no character is split."""

    def __init__(self, target: IO[str]) -> None:
        self._target = target

    def write(self, data: Any) -> int:
        self._target.write(bytes(data).decode("utf-8", "surrogateescape"))
        return len(data)


def as_binary(stream: IO[Any]) -> BinaryIO:
    """Wraps an open file so that it takes bytes, even if it was opened for text."""
    is_text = isinstance(stream, io.TextIOBase) or hasattr(stream, "encoding")
    return cast(BinaryIO, _Decoding(stream) if is_text else stream)


def is_stream(path: Path) -> bool:
    """Tells whether it is a pipe, a device or an open descriptor, which no rename may replace."""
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
    if not suffix:
        return nullcontext(stream)
    from xopen import xopen

    return xopen(stream, "wb", _COMPRESSION_LEVEL, threads=0, format=suffix.removeprefix("."))


class NamedFile(io.FileIO):
    """A file whose errors in writing, such as "File too large", say which file it is."""

    def __init__(self, file: PathLike | int, mode: str, shown: str) -> None:
        super().__init__(file, mode, closefd=not isinstance(file, int))
        self._shown = shown

    def write(self, data: Any) -> int:
        """Writes bytes, and returns their count."""
        try:
            return super().write(data)
        except OSError as error:
            error.filename = self._shown
            raise


class Outputs:
    """Files that are written beside their targets, and renamed only once all of them are whole."""

    def __init__(self) -> None:
        self._targets: dict[Path, Path] = {}  # by the name that each is written under

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if not failure:
                for partial, target in list(self._targets.items()):
                    partial.replace(target)
                    del self._targets[partial]
        finally:
            for partial in self._targets:
                with suppress(OSError):
                    partial.unlink()

    @contextmanager
    def open(self, path: PathLike, compression: str | None = None) -> Iterator[BinaryIO]:
        """Opens an output. `compression` is a suffix, by default the path's own.

        A pipe is written directly, and not renamed into place.
        """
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
        """Opens a partial file that will replace the target, with the target's permissions."""
        partial = target.with_name(PARTIAL_FILES.replace("*", os.urandom(6).hex()))
        self._targets[partial] = target
        with io.BufferedWriter(NamedFile(partial, "x", os.fspath(target))) as stream:
            with suppress(FileNotFoundError):
                partial.chmod(target.stat().st_mode)
            yield stream


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """Opens one output, compressed as its suffix says. A failure harms no existing file."""
    check_writable(path)
    with Outputs() as outputs, outputs.open(path) as stream:
        yield stream
