"""The answer key: everything the judge knows about a lesson, as plain data."""

import base64
import gzip
import re
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path

from heldout_grader import course
from heldout_grader.answers.kind import Kind
from heldout_grader.answers.kind import Plain as Plain
from heldout_grader.answers.kinds import KINDS
from heldout_grader.errors import UserError
from heldout_grader.files import replacing
from heldout_grader.roles import Role
from heldout_grader.texts import digest
from heldout_grader.versioned import parse_versioned, versioned_json

# The call by which a notebook names its lesson and its key's id, and may carry the key itself.
START = re.compile(
    r"""^[ \t]*start\(\s*["']([\w-]+)["'],\s*key=["'](\w+)["'](?:,\s*packed=["']([^"']+))?""",
    re.MULTILINE,
)
# Notebooks of format 1 were written for formulaic's formulas, which `ho.setup()` switched on.
FORMAT_1_PREAMBLE = """\
import formulaic.errors, statsmodels.formula, warnings
statsmodels.formula.options.formula_engine = "formulaic"
warnings.filterwarnings("error", category=formulaic.errors.DataMismatchWarning)"""


@dataclass(frozen=True)
class Mistake:
    message: str
    answer: Plain


@dataclass(frozen=True)
class Exercise:
    """One exercise. `probe` is all that a student's process is given; the rest stays outside.

    `solution` is the master's code, or the model answer in words. `how` explains it, and `why` is
    said after a right answer. In a class's problem set, `question` is what this variant asks, and
    exercises of one `part` are dealt out together.
    """

    name: str
    kind: str
    points: float
    title: str = ""
    hints: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    probe: Plain = field(default_factory=dict)
    rules: Plain = field(default_factory=dict)
    reference: Plain | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    solution: str = ""
    how: str = ""
    why: str = ""
    rubric: list[str] = field(default_factory=list)
    # Right answers that differ from the reference.
    accepted: list[Plain] = field(default_factory=list)
    question: str = ""
    part: int = 0
    # The figure to aim for, as a PNG in base64.
    target: str = ""
    # What small changes to the solution give. Nobody wrote these, so they are not `mistakes`.
    slips: list[Plain] = field(default_factory=list)

    @classmethod
    def from_plain(cls, fields: Plain) -> "Exercise":
        return replace(cls(**fields), mistakes=[Mistake(**each) for each in fields["mistakes"]])

    @property
    def rule(self) -> Kind:
        """Ask this, and not the name of the kind, how an answer is to be treated."""
        return KINDS[self.kind]

    def sealed(self) -> "Exercise":
        """Enough to check an answer's form and to give hints, and no more."""
        public = self.name, self.kind, self.points, self.title, self.hints, self.needs
        return Exercise(*public, *self.rule.form(self), question=self.question, part=self.part)


@dataclass(frozen=True)
class LessonCell:
    """A cell of the student copy, so that a damaged notebook can be mapped back onto it.

    `changes` lists the variables that a worked cell, or the solution of an answer cell, alters
    in place.
    """

    id: str
    role: Role
    source: str
    exercise: str = ""
    changes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Key:
    """`files` are the data files that the lesson reads from its own folder. `originals` says, for
    each data set that `HELDOUT_DATA` can replace, whether the key was built on the replacement.

    A class's problem set has `variants` of its exercises, which `salt` deals out by student id.
    `student` is the one whose exercises these are.
    """

    lesson: str
    id: str
    title: str
    exercises: list[Exercise]
    cells: list[LessonCell] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    originals: dict[str, bool] = field(default_factory=dict)
    variants: list[list[Exercise]] = field(default_factory=list)
    salt: str = ""
    student: str = ""
    # Code that runs before the notebook's own, in a kernel and in marking.
    preamble: str = ""

    @property
    def awaits_id(self) -> bool:
        return bool(self.variants) and not self.student

    def for_student(self, student_id: object) -> "Key":
        """The key with this student's variant of each part. A lesson's key stays as it is."""
        if not self.variants:
            return self
        student = tidy_id(student_id)

        def dealt(part: int) -> list[Exercise]:
            number = int(digest(f"{self.salt}/{part}/{student}", 64), 16)
            return self.variants[number % len(self.variants)]

        exercises = [dealt(exercise.part)[n] for n, exercise in enumerate(self.exercises)]
        return replace(self, exercises=exercises, student=student)

    @cached_property
    def by_name(self) -> dict[str, Exercise]:
        return {exercise.name: exercise for exercise in self.exercises}

    @property
    def checked(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if not exercise.rule.by_hand]

    @property
    def written(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.rule.by_hand]

    @property
    def max_score(self) -> float:
        return sum(exercise.points for exercise in self.checked)

    @property
    def max_total(self) -> float:
        return sum(exercise.points for exercise in self.exercises)

    def require_same_data(self) -> None:
        """Refuse to judge answers computed from other data than the key's."""
        from heldout import datasets

        for name, original in self.originals.items():
            if datasets.has_originals(name) != original:
                remedy = "Set HELDOUT_DATA to their folder" if original else "Unset HELDOUT_DATA"
                raise UserError(
                    f"This lesson was built {'on' if original else 'without'} the original {name} "
                    f"files. {remedy} and start again."
                )

    def with_source(self, role: Role, edit: Callable[[str], str]) -> "Key":
        """The key with `edit` applied to the source of each cell that has this role."""
        cells = [replace(c, source=edit(c.source)) if c.role == role else c for c in self.cells]
        return replace(self, cells=cells)

    def without_answers(self) -> "Key":
        """The key of a graded release: enough to check an answer's form and to give hints."""
        variants = [list(map(Exercise.sealed, variant)) for variant in self.variants]
        return replace(
            self, exercises=list(map(Exercise.sealed, self.exercises)), variants=variants
        )

    def to_bytes(self) -> bytes:
        return gzip.compress(versioned_json(asdict(self)).encode(), mtime=0)

    @classmethod
    def from_bytes(cls, packed: bytes) -> "Key":
        fields = parse_versioned(gzip.decompress(packed), "This lesson")
        fields["exercises"] = list(map(Exercise.from_plain, fields["exercises"]))
        fields["variants"] = [list(map(Exercise.from_plain, v)) for v in fields.get("variants", [])]
        fields["cells"] = [
            LessonCell(**cell | {"role": Role(cell["role"])}) for cell in fields["cells"]
        ]
        fields.setdefault("preamble", FORMAT_1_PREAMBLE)
        return cls(**fields)

    def to_text(self) -> str:
        """The key as one string, for a notebook that travels alone."""
        return base64.b64encode(self.to_bytes()).decode()

    @classmethod
    def from_text(cls, text: str) -> "Key":
        return cls.from_bytes(base64.b64decode(text))

    def save(self, folder: Path) -> Path:
        """Write the key into `folder`/keys."""
        path = key_path(folder, self.lesson, self.id)
        with replacing(path) as stream:
            stream.write(self.to_bytes())
        return path

    @classmethod
    def load(cls, path: Path) -> "Key":
        try:
            return cls.from_bytes(path.read_bytes())
        except (OSError, EOFError, ValueError) as error:
            raise UserError(f"The key {path} cannot be read: {error}") from error


def tidy_id(student_id: object) -> str:
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def digest_of(source: str) -> str:
    """How the id of a prose or worked cell begins, which shows later whether it was edited."""
    return digest(source, 8)


def is_as_released(cell_id: str, source: str) -> bool:
    """Whether it is an untouched cell of some version of the lesson."""
    return cell_id.startswith(f"{digest_of(source)}-")


def key_path(folder: Path, lesson: str, key_id: str) -> Path:
    # The id is in the name, so keys of old and new copies of a lesson can lie side by side.
    return folder / "keys" / f"{lesson}-{key_id}.json.gz"


def find_key(lesson: str, key_id: str, folders: list[Path]) -> Key:
    """The very key that a notebook was built with, from the first folder that has it."""
    for folder in folders:
        if (path := key_path(folder, lesson, key_id)).is_file():
            return Key.load(path)
    raise UserError(
        f"This notebook needs the key {key_path(Path(), lesson, key_id).as_posix()}, which is not "
        "beside it. Move the notebook back to the folder it came in, or copy that folder's `keys` "
        "here. A key from another version of the lesson cannot be used."
    )


def notebooks_key(lesson: str, key_id: str, packed: str, folder: Path) -> Key:
    """The key of a notebook in `folder`: the one `packed` into it, or else the one it names."""
    if packed:
        return Key.from_text(packed)
    return find_key(lesson, key_id, [folder, folder.parent, *course.KEY_FOLDERS])
