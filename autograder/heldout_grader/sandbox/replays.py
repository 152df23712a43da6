"""The results of a worked cell that the warm parent ran once, for its forks to take over."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from heldout_grader.sandbox.snapshots import Snapshot, library_settings, snapshot_of


@dataclass(frozen=True)
class Replay:
    """What a cell made from `inputs` and the `files` then present, under these `settings` and with
    nothing named `unset`.
    """

    inputs: dict[str, Snapshot]
    unset: set[str]
    files: dict[Path, bytes]
    settings: str
    outputs: dict[str, Any]
    new_files: dict[Path, bytes]

    def play(self, namespace: dict[str, Any]) -> bool:
        """Leave the cell's variables and files as running it would, or else return False."""
        with suppress(Exception):
            if (
                self.unset.isdisjoint(namespace)
                and library_settings() == self.settings
                and all(snapshot_of(namespace[n]) == then for n, then in self.inputs.items())
                and all(path.read_bytes() == then for path, then in self.files.items())
                and not any(path.exists() for path in self.new_files)
            ):
                for path, content in self.new_files.items():
                    path.write_bytes(content)
                namespace.update(self.outputs)
                return True
        return False
