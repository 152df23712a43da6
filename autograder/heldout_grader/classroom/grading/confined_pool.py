"""Starts the workers that grade a class. It imports little, so that they can start at once."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from heldout_grader import course
from heldout_grader.sandbox.pool import Workers


def _around(folder: Path, needed: Sequence[Path]) -> Iterator[Path]:
    """All of `folder` except the data sets, which an instructor may keep inside it."""
    if not any(path.is_relative_to(folder) for path in needed):
        yield folder
    elif folder not in needed:
        for child in folder.iterdir():
            yield from _around(child, needed)


def sealed_workers(sandbox: bool, private: Sequence[Path]) -> Workers:
    places = [str(course.ROOT / "data"), *filter(None, [os.environ.get("HELDOUT_DATA")])]
    data = [path for place in places if (path := Path(place).expanduser().resolve()).is_dir()]
    hidden = [
        path
        for folder in map(Path.resolve, private)
        for path in ([folder] if folder in data else _around(folder, data))
    ]
    return Workers(sandbox, hidden)
