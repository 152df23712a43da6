"""The files in HELDOUT_DATA that a lesson reads, apart from whatever else is kept there."""

from collections.abc import Iterator
from pathlib import Path

from heldout.datasets.originals import DOWNLOADS


def _original_files(folder: Path) -> Iterator[Path]:
    for download in DOWNLOADS.values():
        found = download.search(folder)
        if found and not isinstance(found, Path):
            zips = sorted(folder.rglob("*.[zZ][iI][pP]"), key=lambda path: len(path.parts))
            found = next(filter(download.search, zips))
        if isinstance(found, Path):
            yield found
            beside = found.parent.iterdir()
            yield from (p for p in beside if p.name.lower().startswith(download.companions))


def link_originals(folder: Path, links: Path) -> set[Path]:
    """Make `links` lead to those files in `folder` and to nothing else, and return them."""
    files = set(_original_files(folder))
    for file in files:
        link = links / file.relative_to(folder)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(file)
    return files
