"""Where things are in a course folder: nbgrader's usual places, and `heldout/` for the rest."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from heldout_grader import course
from heldout_grader.answers.key import Exercise, Key, key_path
from heldout_grader.errors import UserError
from heldout_grader.roles import Role
from heldout_grader.texts import digest
from heldout_grader.versioned import read_versioned, write_versioned

if TYPE_CHECKING:
    from heldout_grader.authoring.master import Master

OURS = "heldout"
# Those of format 1. Later fields count only where used, so that old marks stay current.
FIRST_FIELDS = [field.name for field in fields(Exercise)][:10]
# What an exercise holds besides what decides its verdict.
TEACHING_FIELDS = {"solution", "how", "why", "rubric", "target", "question", "part"}


@dataclass(frozen=True)
class Assignment:
    """A lesson as it was last released into the course folder `root`, from the master `origin`."""

    root: Path
    key: Key
    practice: bool = False
    personal: bool = False
    origin: str = ""
    colab_url: str = ""
    follow_through: float = 1.0

    @classmethod
    def load(cls, root: Path, lesson: str) -> "Assignment":
        stored = read_versioned(root / OURS / lesson / "release.json")
        found = cls(root, Key.load(key_path(root, lesson, stored.pop("key"))), **stored)
        if any(exercise.solution for exercise in found.key.exercises):
            return found
        # A key of format 1 left the solutions in the master.
        roles = {Role.SOLUTION, Role.MODEL}
        solutions = {c.exercise: c.source for c in found.master.cells if c.role in roles}
        exercises = [replace(e, solution=solutions.get(e.name, "")) for e in found.key.exercises]
        return replace(found, key=replace(found.key, exercises=exercises))

    @classmethod
    def find(cls, root: Path, wanted: str) -> "Assignment":
        names = released_lessons(root)
        if not names:
            raise UserError(f"No lesson has been released or graded in {root}.")
        found = cls.load(root, course.match_lesson(wanted, names))
        found.require_whole()
        return found

    def require_whole(self) -> None:
        if self.half_released.exists():
            raise UserError(f"The last release of {self.name} did not finish. Release it again.")

    def save(self) -> None:
        self.key.save(self.root)
        names = (field.name for field in fields(self) if field.name not in {"root", "key"})
        settings = {name: getattr(self, name) for name in names}
        write_versioned(self.home / "release.json", {"key": self.key.id, **settings})

    def keep_roster(self, path: Path) -> None:
        """Check a roster and copy it, so that later commands know who is missing."""
        from heldout_grader.classroom.lms.roster import read_roster

        read_roster(path).sheet.save(self.roster)

    @cached_property
    def version(self) -> str:
        """Changes with anything that can change a verdict."""
        exercises = [
            {
                name: value
                for name, value in vars(e).items()
                if name in FIRST_FIELDS or (value and name not in TEACHING_FIELDS)
            }
            for e in self.key.exercises
        ]
        share = [self.follow_through] if self.follow_through != 1 else []
        marking = json.dumps(
            [self.key.id, self.personal, exercises, *share], sort_keys=True, default=vars
        )
        return digest(marking)

    @cached_property
    def master(self) -> "Master":
        from heldout_grader.authoring.master import read_master

        return read_master(self.master_path)

    @property
    def name(self) -> str:
        return self.key.lesson

    @property
    def home(self) -> Path:
        return self.root / OURS / self.name

    @property
    def master_path(self) -> Path:
        return self.home / "master" / f"{self.name}{Path(self.origin).suffix or '.py'}"

    @property
    def files(self) -> dict[str, Path]:
        return {name: self.master_path.parent / name for name in self.key.files}

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def notebook(self) -> Path:
        return self.root / "release" / self.name / f"{self.name}.ipynb"

    @property
    def roster(self) -> Path:
        return self.home / "roster.csv"

    @property
    def groups(self) -> Path:
        return self.home / "groups.csv"

    @property
    def late_policy(self) -> Path:
        return self.home / "late.json"

    @property
    def unfinished(self) -> Path:
        """Lists the students whom a grading run set out to grade, and has not."""
        return self.home / "unfinished"

    @property
    def half_released(self) -> Path:
        """Exists while the master, the key and the notebook may not belong together."""
        return self.home / "half-released"

    @property
    def table(self) -> Path:
        return self.root / "grades" / f"{self.name}.csv"

    @property
    def report(self) -> Path:
        return self.table.with_suffix(".html")

    def handed_in(self, student: str) -> Path:
        """The folder with copies of the student's own files."""
        return self.home / "files" / student

    def autograded(self, student: str) -> Path:
        return self.root / "autograded" / student / self.name / f"{self.name}.ipynb"

    def feedback(self, student: str) -> Path:
        return self.root / "feedback" / student / self.name / f"{self.name}.html"


def released_lessons(root: Path) -> list[str]:
    return sorted(path.parent.name for path in (root / OURS).glob("*/release.json"))


def make_private_folder(root: Path) -> None:
    """nbgrader opens its exchange to everyone, so the folder around it is closed."""
    (root / OURS).mkdir(mode=0o700, parents=True, exist_ok=True)
    (root / OURS / "exchange").mkdir(exist_ok=True)


@contextmanager
def sole_use(root: Path) -> Iterator[None]:
    """Hold the course folder. The system lets go of it when the process ends, however it ends."""
    from filelock import FileLock, Timeout

    make_private_folder(root)
    try:
        held = FileLock(root / OURS / "lock").acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"Another heldout command is working in {root}. Wait for it to end."
        ) from None
    with held:
        yield
