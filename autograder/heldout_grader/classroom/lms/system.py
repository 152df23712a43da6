"""What Held Out has to know of one LMS."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from heldout_grader.classroom.intake.archives import Entry
from heldout_grader.classroom.intake.claims import Claims
from heldout_grader.classroom.store.students import Student

Row = list[str]
Fields = dict[str, str]


@dataclass(frozen=True)
class Download:
    """The files of a folder called `name`, which should hold submissions of `lesson`."""

    entries: Sequence[Entry]
    lesson: str
    name: str


@dataclass(frozen=True)
class Table:
    """A possible header and the rows below it. `roles` are the columns whose headings are plain."""

    header: Row
    body: list[Row]
    roles: dict[str, int]

    def points(self) -> dict[int, str]:
        """The row that gives each column's maximum, if there is one."""
        return next((dict(enumerate(row)) for row in self.body if gives_points(row)), {})


def gives_points(row: Row) -> bool:
    return any(cell.strip().casefold() == "points possible" for cell in row)


@dataclass(frozen=True)
class Item:
    """A column for marks: the name that the instructor gave it, and its maximum as written."""

    label: str
    maximum: str = ""
    takes_points: bool = True


@dataclass(frozen=True)
class Shape:
    """What a gradebook's columns are. `tidy` mends a row's fields, or empties one that is nobody's.

    A `worksheet` belongs to one assignment, whatever its one item is called. With `frame`, an
    upload has just those columns before the marks, and `closing` after them, and no row without a
    mark: the importer would take anything else for a change, and undo marks given since.
    """

    roles: dict[str, int]
    items: Mapping[int, Item]
    tidy: Callable[[Fields], Fields] = dict
    worksheet: bool = False
    comments: int | None = None
    frame: Sequence[int] = ()
    closing: Sequence[int] = ()


@dataclass(frozen=True)
class System:
    """`claims` names each file's owner, and `shape` is None for another system's gradebook.

    `loose` says that other files may fit its names by chance. An importer that reads only UTF-8
    lists its `separators`. Where feedback is delivered by a number that may be a team's,
    `feedback_name` gives a page's name from the download's and from the student on the roster.
    """

    name: str
    claims: Callable[[Download], Claims]
    shape: Callable[[Table], Shape | None] = field(default=lambda table: None)
    loose: bool = False
    separators: str = ""
    feedback_name: Callable[[str, Student], str] | None = None
