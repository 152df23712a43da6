"""Keeps what a student handed in, for the report to lead to."""

import shutil
from contextlib import suppress
from pathlib import Path, PurePosixPath

from heldout_grader.classroom.intake.collecting import Submission
from heldout_grader.classroom.store.students import safe_ids
from heldout_grader.errors import UserError

MOST_FILES = 3
# A browser runs nothing in these. Anything else, such as a web page, is kept as text.
INERT = {".ipynb", ".json", ".pdf", ".docx", ".png", ".jpg", ".txt"}


def keep_copies(submission: Submission, marked: str, folder: Path) -> None:
    """Of the file that was `marked`, or else of the first few."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    chosen = [each for each in submission.candidates if each.name == marked][:1]
    for candidate in chosen or submission.candidates[:MOST_FILES]:
        path = PurePosixPath(candidate.name)
        (stem,) = safe_ids([path.stem]).values()
        suffix = path.suffix if path.suffix.lower() in INERT else ".txt"
        with suppress(UserError):
            (folder / f"{stem}{suffix}").write_bytes(candidate.read())
