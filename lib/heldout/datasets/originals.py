"""Decide which original files a loader reads: those at its `path`, in HELDOUT_DATA, or none."""

import os
from dataclasses import dataclass
from pathlib import Path

from heldout.datasets.finding import (
    File,
    Location,
    existing,
    files_named,
    is_container,
    open_text,
    plain_name,
)
from heldout.datasets.reading import UNREADABLE, find_header


@dataclass(frozen=True)
class Download:
    """The names that a table goes by, and those of the files that come with it."""

    names: tuple[str, ...]
    companions: tuple[str, ...]
    # Both Kaggle competitions have a train.csv. This column gives away the other's.
    foreign_column: str

    def search(self, container: Path) -> File | None:
        found = files_named(container, self.names)
        return next((file for file in found if not self.is_foreign(file)), None)

    def is_foreign(self, file: File) -> bool:
        try:
            with open_text(file) as text:
                return self.foreign_column in find_header(text, [self.foreign_column])[2]
        except UNREADABLE:
            return False  # Reading it in earnest will say what is wrong.

    def locate(self, location: Location) -> File:
        path = existing(location)
        if plain_name(path) in self.companions:
            path = path.parent
        file = self.search(path) if is_container(path) else path
        if file is None:
            raise FileNotFoundError(f"Found no {' or '.join(self.names)} for this table in {path}.")
        return file


TRACTOR_TRAIN_RDS, TRACTOR_TEST_RDS = "auction_tractor_train.rds", "auction_tractor_test.rds"
DOWNLOADS = {
    "rossmann": Download(("train.csv",), ("store.csv",), "SalesID"),
    "tractors": Download(
        (TRACTOR_TRAIN_RDS, "TrainAndValid.csv", "Train.csv"), (TRACTOR_TEST_RDS,), "Store"
    ),
}


def has_originals(name: str) -> bool:
    """Whether `rossmann()` or `tractors()` will read original files, found in HELDOUT_DATA.

    >>> source = "original" if has_originals("tractors") else "simulated"
    """
    if name not in DOWNLOADS:
        raise ValueError(f"Only 'rossmann' and 'tractors' have original files, not {name!r}.")
    folder = os.environ.get("HELDOUT_DATA")
    if not folder:
        return False
    path = Path(folder).expanduser()
    if not (path.exists() and is_container(path)):
        raise FileNotFoundError(f"HELDOUT_DATA is {folder}, but there is no such folder.")
    return DOWNLOADS[name].search(path) is not None


def chosen_location(name: str, path: Location | None) -> Location | None:
    """Where to read originals from, or None for the shipped table."""
    return os.environ["HELDOUT_DATA"] if path is None and has_originals(name) else path
