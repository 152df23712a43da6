"""Find a downloaded file by name, in a folder or a zip, compressed or not."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

File = Path | zipfile.Path
Location = str | os.PathLike[str]

DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
# Enough for a zip, inside Kaggle's zip, in a subfolder.
SEARCH_DEPTH = 3


def plain_name(file: File) -> str:
    """The name in lower case, without the suffix of its compression."""
    name = Path(file.name.lower())
    return name.stem if name.suffix in DECOMPRESSORS else name.name


@contextmanager
def open_text(file: File) -> Iterator[IO[str]]:
    decompress = DECOMPRESSORS.get(file.suffix.lower())
    with (
        file.open("rb") as stored,
        io.TextIOWrapper(decompress(stored) if decompress else stored, "utf-8-sig") as text,
    ):
        yield text


def existing(location: Location) -> Path:
    path = Path(location).expanduser()
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder called {path}.")
    return path


def is_container(place: File) -> bool:
    return place.is_dir() or place.suffix.lower() == ".zip"


def contents(container: File) -> list[File]:
    if not container.is_dir():
        archive = container if isinstance(container, Path) else io.BytesIO(container.read_bytes())
        try:
            container = zipfile.Path(archive)
        except zipfile.BadZipFile as error:
            raise ValueError(
                f"{container.name} is not a complete zip. Download it again."
            ) from error
    files: list[File] = [file for file in container.iterdir() if not file.name.startswith(".")]
    return sorted(files, key=lambda file: file.name)


def files_named(container: Path, names: Sequence[str]) -> Iterator[File]:
    """The files with these names: the nearest first, then in the order of `names`."""
    places: list[File] = [container]
    for _ in range(SEARCH_DEPTH):
        places = [file for place in places if is_container(place) for file in contents(place)]
        for name in names:
            yield from (file for file in places if plain_name(file) == name.lower())
