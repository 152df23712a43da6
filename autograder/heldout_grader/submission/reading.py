"""Read the cells out of a submitted file, or say why that cannot be done."""

import json
import re
from dataclasses import dataclass, field
from itertools import accumulate, islice
from pathlib import PurePath
from typing import Any

from heldout_grader.answers.key import START
from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE, writable
from heldout_grader.submission.cells import SubmittedCell
from heldout_grader.submission.images import PastedImages
from heldout_grader.submission.scripts import script_cells

LARGEST_FILE = 100 * MEGABYTE
MOST_CELLS = 2000
MOST_SOURCE = 4 * MEGABYTE
NOT_NOTEBOOKS = {
    b"%pdf": "a PDF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"pk\x03\x04": "a zip or Office file",
    b"{\\rtf": "a rich text file",
}
AUTHORING = re.compile(r"^from heldout_grader\.authoring import", re.MULTILINE)
STUDENT_ID = re.compile(r"""^STUDENT_ID\s*=\s*(?:"(.*?)"|'(.*?)'|(\d+))""", re.MULTILINE)


class Unreadable(UserError):
    """The file is not this lesson's notebook. It gets an empty score, never zero."""


class Unrelated(Unreadable):
    """The file is sound, but holds something else."""


@dataclass(frozen=True)
class Submitted:
    """`images` are the pasted ones, by the label that stands for each in a cell's text."""

    cells: list[SubmittedCell]
    repairs: list[str] = field(default_factory=list)
    images: dict[str, str] = field(default_factory=dict)

    def numbered(self) -> list[tuple[int, SubmittedCell]]:
        numbers = accumulate(int(not cell.continues) for cell in self.cells)
        return list(zip(numbers, self.cells, strict=True))

    def _find(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        return [
            match for cell in self.cells if cell.code for match in pattern.finditer(cell.source)
        ]

    @property
    def built_with(self) -> tuple[str, str] | None:
        """The lesson and the key that the notebook names."""
        return next(((match[1], match[2]) for match in self._find(START)), None)

    @property
    def packed_key(self) -> str:
        return next((match[3] or "" for match in self._find(START)), "")

    @property
    def is_a_master(self) -> bool:
        """The masters come along when a student zips the whole project."""
        return bool(self._find(AUTHORING))

    @property
    def student_id(self) -> str:
        """The id typed into a personal lesson."""
        typed = [text for match in self._find(STUDENT_ID) for text in match.groups() if text]
        return typed[-1][:100] if typed else ""


def _member(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _cell(raw: Any, images: PastedImages) -> SubmittedCell:
    source = _member(raw, "source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    if not (code := _member(raw, "cell_type") == "code"):
        text = images.take_from(text, _member(raw, "attachments"))
    metadata = _member(raw, "metadata")
    grade_id = _member(_member(metadata, "nbgrader"), "grade_id")
    ids = (grade_id, _member(raw, "id"), _member(metadata, "id"))
    return SubmittedCell(
        writable(text).replace("\r\n", "\n"),
        code,
        tuple(name for name in ids if isinstance(name, str)),
    )


def _limit_source(characters: int) -> None:
    if characters > MOST_SOURCE:
        raise Unreadable(f"has more than {MOST_SOURCE // MEGABYTE} MB of code and text")


def _notebook(data: bytes) -> Submitted:
    try:
        cells = _member(json.loads(data, strict=False), "cells")
    except (ValueError, RecursionError) as error:
        raise Unreadable(
            f"is cut short or damaged: it is not valid JSON ({str(error)[:100]})"
        ) from error
    if not isinstance(cells, list):
        raise Unreadable("is JSON, but not a notebook: it has no list of cells")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS} cells")
    images = PastedImages()
    return Submitted([_cell(cell, images) for cell in cells], images=images.by_label)


def _script(data: bytes) -> Submitted:
    images = PastedImages()
    text = images.take_from(data.decode("utf-8-sig", errors="replace"))
    _limit_source(len(text))
    text = "\n".join(map(str.rstrip, re.split(r"\r\n?|\n", text)))
    cells = list(islice((c for c in script_cells(text) if c.source.strip()), MOST_CELLS + 1))
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS} cells")
    return Submitted(cells, ["Read from a Python script instead of a notebook."], images.by_label)


def _read(data: bytes, name: str) -> Submitted:
    if len(data) > LARGEST_FILE:
        raise Unreadable(f"is larger than {LARGEST_FILE // MEGABYTE} MB")
    opening = data[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not data.strip():
        raise Unreadable("is empty")
    for signature, what in NOT_NOTEBOOKS.items():
        if opening.startswith(signature):
            raise Unreadable(f"is {what}, not a notebook")
    suffix = PurePath(name).suffix.lower()
    if suffix == ".py" and not opening.startswith(b"{"):
        return _script(data)
    if suffix not in {".ipynb", ".json"} and b"{" not in opening[:4]:
        raise Unreadable("is neither a notebook nor a Python script")
    submitted = _notebook(data)
    _limit_source(sum(len(cell.source) for cell in submitted.cells))
    return submitted


def read_submission(data: bytes, name: str) -> Submitted:
    """Outputs stored in the file are never read: everything is run afresh."""
    try:
        submitted = _read(data, name)
    except Unreadable as cause:
        raise Unreadable(f"{name} {cause}.") from None
    if submitted.is_a_master:
        raise Unrelated(
            f"{name} is a lesson's master, with its solutions, and not a student's work."
        )
    return submitted
