"""Which lesson a command means, releasing it if need be."""

from pathlib import Path

from heldout_grader import course
from heldout_grader.authoring.master import read_master
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.store.folder import Assignment, released_lessons
from heldout_grader.errors import UserError
from heldout_grader.marking.workers import Workers


def _is_copy_of(assignment: Assignment, path: Path) -> bool:
    copies = {path.name: assignment.master_path, **assignment.master.files()}
    return all(
        (path.parent / name).is_file() and (path.parent / name).read_bytes() == copy.read_bytes()
        for name, copy in copies.items()
    )


def _known_name(wanted: str, root: Path) -> str:
    return course.match_lesson(wanted, sorted({*released_lessons(root), *course.shipped_names()}))


def master_to_release(wanted: str, root: Path) -> Path:
    """A name stands for the master that was released under it, if that still exists."""
    if course.names_a_file(wanted):
        return course.find_master(wanted)
    name = _known_name(wanted, root)
    if name not in released_lessons(root):
        return course.find_master(name)
    before = Assignment.load(root, name)
    return Path(before.origin) if Path(before.origin).is_file() else before.master_path


def find_or_release(
    wanted: str, root: Path, workers: Workers | None = None
) -> tuple[Assignment, list[str]]:
    """The lesson as it was released. A master named by its path is released again if it differs."""
    named = course.find_master(wanted) if course.names_a_file(wanted) else None
    name = named.stem if named else _known_name(wanted, root)
    found = Assignment.load(root, name) if name in released_lessons(root) else None
    if found and not named:
        found.require_whole()
    usable = found and found.gradebook.exists() and not found.half_released.exists()
    if found and usable and (not named or _is_copy_of(found, named)):
        return found, []
    path = named or (found.master_path if found else course.find_master(name))
    if not found and read_master(path).is_problem_set:
        # Released now, it would ask other questions than those that were handed out.
        raise UserError(
            f"{name} has not been released in {root}. Its questions come from the course folder "
            f"that `heldout release {name}` wrote, so give that one as --course."
        )
    assignment, notes = release(path, root, workers=workers)
    return assignment, [f"Released {assignment.name} into {root}.", *notes]
