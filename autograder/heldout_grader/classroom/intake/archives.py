"""Lists the files of a folder or a zip, within limits, without extracting or keeping any."""

import io
import os
import re
import stat
import threading
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from heldout_grader.errors import UserError
from heldout_grader.files import writable

MB = 1_000_000
MAX_FILE_BYTES = 100 * MB
MAX_DOWNLOAD_BYTES = 20_000 * MB
MAX_DOWNLOAD_EXPANDED_BYTES = 100_000 * MB
MAX_DOWNLOAD_ENTRIES = 200_000
MAX_STUDENT_EXPANDED_BYTES = 1_000 * MB
MAX_STUDENT_ENTRIES = 20_000
MAX_STUDENT_ZIPS = 20

_CLUTTER = {
    *(".ipynb_checkpoints", ".virtual_documents", "__macosx", "__pycache__", ".git", ".venv"),
    *("site-packages", ".ds_store", "thumbs.db", "desktop.ini"),
}
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
_LINK = "is a symbolic link, which could point outside the submission and is not followed"
_INDEX_BYTES_PER_ENTRY = 400  # Generous: a typical entry takes 100.
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1


@dataclass(frozen=True)
class Entry:
    """One file. `refusal` says why it will not be read, if it will not."""

    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]
    refusal: str | None = None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    @property
    def fault(self) -> str | None:
        if self.size > MAX_FILE_BYTES:
            return f"{self.name} {_over(MAX_FILE_BYTES, 'one file')}."
        return self.refusal and f"{self.name} {self.refusal}."

    def read(self) -> bytes:
        if self.fault:
            raise UserError(self.fault)
        try:
            return self.load()
        except _DAMAGE as error:
            raise UserError(f"{self.name} could not be read: {error}.") from error

    def peek(self, size: int = 1000) -> str:
        """The start of a text file, or nothing if it cannot be read."""
        try:
            return self.read()[:size].decode(errors="replace").strip()
        except UserError:
            return ""


def list_download(source: Path) -> list[Entry]:
    """The files in a folder or a zip; any other file stands for itself."""
    try:
        if source.is_dir():
            return _list_folder(source)
        if source.suffix.lower() != ".zip":
            return [_disk_entry(source.resolve(), (_tidy(source.name),))]
        if source.stat().st_size > MAX_DOWNLOAD_BYTES:
            raise UserError(f"{source.name} {_over(MAX_DOWNLOAD_BYTES, 'a download')}.")
        with source.open("rb") as stream:
            _refuse_huge_index(stream, source.name, MAX_DOWNLOAD_ENTRIES)
    except OSError as error:
        raise UserError(f"Cannot read {source}: {error.strerror}.") from error
    archive = _open_zip(source, source.name, MAX_DOWNLOAD_ENTRIES)
    # Opening a zip reads its whole index, so all reads share one handle.
    entries = _members(archive, partial(_read_shared, archive, threading.Lock()))
    if sum(entry.size for entry in entries if not entry.fault) > MAX_DOWNLOAD_EXPANDED_BYTES:
        raise UserError(
            f"{source.name}, expanded, {_over(MAX_DOWNLOAD_EXPANDED_BYTES, 'a download')}."
        )
    return entries


class StudentZips:
    """Looks inside one student's zips, which share one allowance however they are nested."""

    def __init__(self) -> None:
        self._opened = 0
        self._expanded = 0

    def expand(self, entry: Entry) -> Iterator[Entry]:
        """The entry itself or, for a zip, the files in it. A bad zip comes back refused."""
        if not entry.is_zip or entry.fault:
            yield entry
            return
        try:
            members = self._list(entry)
        except UserError as error:
            yield replace(entry, refusal=str(error).removeprefix(f"{entry.name} ").rstrip("."))
            return
        for member in members:
            yield from self.expand(replace(member, parts=entry.parts + member.parts))

    def _list(self, entry: Entry) -> list[Entry]:
        self._opened += 1
        if self._opened > MAX_STUDENT_ZIPS:
            raise UserError(f"is past the limit of {MAX_STUDENT_ZIPS} zips for one student")
        stream = io.BytesIO(entry.read())
        _refuse_huge_index(stream, entry.name, MAX_STUDENT_ENTRIES)
        with _open_zip(stream, entry.name, MAX_STUDENT_ENTRIES) as archive:
            members = _members(archive, partial(_read_nested, entry))
        size = sum(member.size for member in members if not member.fault)
        if self._expanded + size > MAX_STUDENT_EXPANDED_BYTES:
            limit = _over(MAX_STUDENT_EXPANDED_BYTES, "the expansion of one student's zips")
            raise UserError(limit)
        if not members:
            raise UserError("is an empty zip")
        self._expanded += size
        return members


def _over(limit: int, what: str) -> str:
    return f"is over the limit of {limit / MB:,g} MB for {what}"


def _too_many(name: str, limit: int) -> UserError:
    return UserError(f"{name} is over the limit of {limit:,} entries.")


def _tidy(name: str) -> str:
    """One spelling on every OS: macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", writable(name))


def _is_clutter(name: str) -> bool:
    return name.lower() in _CLUTTER or name.startswith("._")


def _list_folder(root: Path) -> list[Entry]:
    entries: list[Entry] = []
    pending, seen = list(root.iterdir()), 0
    while pending:
        path = pending.pop()
        seen += 1
        if seen > MAX_DOWNLOAD_ENTRIES:
            raise _too_many(root.name, MAX_DOWNLOAD_ENTRIES)
        if _is_clutter(path.name):
            continue
        parts = tuple(map(_tidy, path.parts[len(root.parts) :]))
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                pending.extend(path.iterdir())
            else:
                entries.append(_disk_entry(path.absolute(), parts))
        except OSError as error:
            entries.append(Entry(parts, 0, bytes, f"could not be read: {error.strerror}"))
    return sorted(entries, key=lambda entry: entry.parts)


def _disk_entry(path: Path, parts: tuple[str, ...]) -> Entry:
    status = path.lstat()
    if stat.S_ISREG(status.st_mode):
        return Entry(parts, status.st_size, path.read_bytes)
    return Entry(parts, 0, bytes, _LINK if path.is_symlink() else "is not an ordinary file")


def _refuse_huge_index(stream: IO[bytes], name: str, max_entries: int) -> None:
    """`zipfile` parses every entry before it can count them; the closing record is quicker."""
    stream.seek(max(0, stream.seek(0, os.SEEK_END) - 2**16 - 22))
    _, found, record = stream.read().rpartition(b"PK\x05\x06")
    index_bytes = int.from_bytes(record[8:12], "little")
    if found and max_entries * _INDEX_BYTES_PER_ENTRY < index_bytes < 0xFFFFFFFF:
        raise _too_many(name, max_entries)


def _open_zip(file: Path | IO[bytes], name: str, max_entries: int) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE as error:
        raise UserError(f"{name} is damaged or is not a zip.") from error
    if len(archive.infolist()) > max_entries:
        archive.close()
        raise _too_many(name, max_entries)
    return archive


def _members(archive: zipfile.ZipFile, read: Callable[[zipfile.ZipInfo], bytes]) -> list[Entry]:
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_FLAG:
            with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
                name = name.encode("cp437").decode()
        name = _tidy(name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if parts and not name.endswith("/") and not any(map(_is_clutter, parts)):
            if re.match(r"/|[A-Za-z]:/", name):
                parts = ("..", *parts)
            entries.append(Entry(parts, info.file_size, partial(read, info), _refusal(info, parts)))
    return sorted(entries, key=lambda entry: entry.parts)


def _refusal(info: zipfile.ZipInfo, parts: tuple[str, ...]) -> str | None:
    if ".." in parts:
        return "points outside its zip"
    if stat.S_ISLNK(info.external_attr >> 16):
        return _LINK
    if info.flag_bits & _PASSWORD_FLAG:
        return "is protected by a password"
    # `zipfile` cannot bound the memory that the other methods take.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by a method other than the usual Deflate"
    return None


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    with archive.open(info) as stream:
        return stream.read(info.file_size + 1)  # A bare read() would inflate past a false size.


def _read_shared(archive: zipfile.ZipFile, lock: threading.Lock, info: zipfile.ZipInfo) -> bytes:
    with lock:
        return _read_member(archive, info)


def _read_nested(parent: Entry, info: zipfile.ZipInfo) -> bytes:
    with zipfile.ZipFile(io.BytesIO(parent.read())) as archive:
        return _read_member(archive, info)
