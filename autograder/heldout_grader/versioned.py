"""Stored JSON carries a format number, so that later releases can open it."""

import json
from pathlib import Path
from typing import Any

from heldout_grader.errors import UserError
from heldout_grader.files import write_text

FORMAT = 2


def versioned_json(fields: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **fields}, separators=(",", ":"))


def parse_versioned(data: bytes, what: object) -> dict[str, Any]:
    """A later format only adds fields, each with a default."""
    fields: dict[str, Any] = json.loads(data)
    # Late policies of format 1 call it a version.
    if (fields.pop("format", None) or fields.pop("version")) > FORMAT:
        raise UserError(f"{what} was written by a newer Held Out. Upgrade to open it.")
    return fields


def write_versioned(path: Path, fields: dict[str, Any]) -> None:
    write_text(path, versioned_json(fields))


def read_versioned(path: Path) -> dict[str, Any]:
    try:
        return parse_versioned(path.read_bytes(), path)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} cannot be read ({error}). Delete it and repeat the command that wrote it."
        ) from error
