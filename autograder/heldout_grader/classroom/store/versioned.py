"""JSON files that carry a format number, so that later releases can open them."""

import json
from pathlib import Path
from typing import Any

from heldout_grader.errors import UserError
from heldout_grader.files import write_text

FORMAT = 1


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
