"""Calls made inside the worker that runs a master, to learn which cells open which files."""

import os
import sys
import traceback
from pathlib import Path
from typing import Any

_opened: list[tuple[str, bool]] = []


def _is_importing() -> bool:
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in traceback.walk_stack(None))


def watch_files(namespace: dict[str, Any], names: list[str]) -> None:
    """From now on, note which of these files are opened, and whether by a module's import."""
    watched = {Path(name).resolve(): name for name in names}

    def note(event: str, details: tuple[Any, ...]) -> None:
        is_path = event == "open" and isinstance(details[0], str | os.PathLike)
        if is_path and (name := watched.get(Path(details[0]).resolve())):
            _opened.append((name, _is_importing()))

    if watched:
        sys.addaudithook(note)


def take_opened(namespace: dict[str, Any]) -> list[tuple[str, bool]]:
    opened = list(_opened)
    _opened.clear()
    return opened
