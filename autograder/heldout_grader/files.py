"""Writing files. Text is written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from heldout_grader.errors import UserError

MEGABYTE = 2**20


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` once the block has succeeded."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def writable(text: str) -> str:
    """Lone surrogates are legal in Python and JSON, but cannot be written to a file."""
    return text.encode(errors="replace").decode()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if source.resolve() != (folder / name).resolve():
            shutil.copyfile(source, folder / name)


def copy_missing(files: Mapping[str, Path], folder: Path) -> None:
    copy_files({name: path for name, path in files.items() if not (folder / name).exists()}, folder)


@contextmanager
def scratch_folder(files: Mapping[str, Path]) -> Iterator[Path]:
    """A temporary folder that holds copies of `files`."""
    with tempfile.TemporaryDirectory(prefix="heldout-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        copy_files(files, folder)
        yield folder
