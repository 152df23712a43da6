"""Writes a file whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from heldout_grader.errors import UserError

FORMAT = 1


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


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


def write_versioned(path: Path, fields: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **fields}))


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        fields: dict[str, Any] = json.loads(path.read_bytes())
        written_as = fields.pop("format")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} cannot be read ({error}). Delete it and grade again.") from error
    if written_as != FORMAT:
        raise UserError(f"{path} was written by a newer Held Out. Upgrade to open it.")
    return fields
