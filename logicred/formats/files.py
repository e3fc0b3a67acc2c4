"""Bytes in, within a size limit, and text out, whole or not at all."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, TypeAlias

from logicred.errors import InputError, LimitError, LogicredError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 1 << 30
MAX_LINES = 50_000_000
STANDARD_INPUT = "-"

_CERTAIN = ["ascii", "utf-8", "utf-8-sig", "utf-16"]
_GUESSED = ["cp1252", "gb18030", "cp932"]


def suffix_of(path: FilePath) -> str:
    """The suffix that names the format: in lower case, without its dot, and before any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix.removeprefix(".")


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any complaint about it."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"This needs the path of a file, not a {type(path).__name__}.")
    try:
        yield
    except InputError as error:
        name = "standard input" if path == STANDARD_INPUT else os.fspath(path)
        raise type(error)(f"{name}: {error}") from None


def read_bytes(path: FilePath) -> bytes:
    parts: list[bytes] = []
    size, step = 0, 1 << 20
    try:
        with ExitStack() as stack:
            stream: Any
            if path == STANDARD_INPUT:
                stream = _standard_input()
            else:
                stream = stack.enter_context(Path(path).open("rb"))
            if os.fspath(path).lower().endswith(".gz"):
                stream = stack.enter_context(gzip.open(stream))
            elif path != STANDARD_INPUT:
                require_size(step := max(step, Path(path).stat().st_size))
            while size <= MAX_BYTES and (part := stream.read(step)):
                parts.append(part)
                size += len(part)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("This is not a whole gzip file. Fetch or pack it again.") from None
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from None
    require_size(size)
    if not size:
        raise InputError("The file is empty. Export it again.")
    return b"".join(parts)


def _standard_input() -> IO[bytes]:
    if not hasattr(sys.stdin, "buffer"):
        raise InputError("It is closed, or gives no bytes. Name a file instead.")
    return sys.stdin.buffer


def require_size(unpacked: int) -> None:
    if unpacked > MAX_BYTES:
        raise LimitError(
            f"Unpacked, the file is past the limit of {MAX_BYTES >> 20:,} MiB. Load it as a data "
            "frame and use DecisionTable.from_frame."
        )


def decode(data: bytes, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if its encoding was a guess."""
    import chardet

    taken = encoding
    if not taken:
        known = _CERTAIN + _GUESSED
        taken = chardet.detect(data, max_bytes=len(data), include_encodings=known)["encoding"]
    try:
        text = data.decode(taken or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no `encoding` {taken!r}. Try utf-8, cp1250 or gbk.") from None
    except ValueError:
        text = "\0"
    if "\0" in text:
        raise InputError(
            f"This is not text in {taken or 'a known encoding'}. Save it as UTF-8 without NUL "
            "characters, name a table's `encoding`, or give it the suffix of its real format, such "
            "as .xlsx or .gz."
        )
    if len(text) > MAX_LINES and (text.count("\n") or text.count("\r")) > MAX_LINES:
        raise LimitError(f"The file is past the limit of {MAX_LINES:,} lines. Cut it down.")
    if encoding or str(taken or "utf-8").lower() in _CERTAIN:
        return text, ()
    note = f"The text was taken to be in {taken}. If letters look wrong, name the `encoding`."
    return text, (note,)


@contextmanager
def writing(path: FilePath) -> Iterator[TextIO]:
    """A text stream whose content replaces the file only if the block ends well."""
    with replacing(path) as draft:
        packed = os.fspath(path).lower().endswith(".gz")
        with draft.open("wb") as raw:  # gzip would store the draft's name, and the time
            binary = gzip.GzipFile("", "wb", 6, raw, mtime=0) if packed else raw
            with io.TextIOWrapper(binary, "utf-8", newline="") as stream:
                yield stream


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A draft beside the file, which takes its place at the end. Devices are written directly."""
    target = Path(path)
    draft = None
    try:
        if target.exists() and not target.is_file():
            yield target
            return
        target = target.resolve()
        draft = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
        draft.touch(exist_ok=False)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except (BrokenPipeError, LogicredError):  # some of ours are a TimeoutError or ConnectionError
        raise
    except OSError as error:
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from None
    finally:
        if draft is not None and draft.exists():
            draft.unlink()
