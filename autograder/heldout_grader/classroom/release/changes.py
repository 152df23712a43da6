"""What a release changes since the one before."""

import shutil
from collections.abc import Iterator
from datetime import datetime

from heldout_grader.answers.judge import same_answer
from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.store.folder import Assignment


def gives_same_answer(was: Exercise, now: Exercise) -> bool:
    before, after = was.reference, now.reference
    return same_answer(now, before, after) if before and after else before == after


def differences(before: Assignment, now: Assignment) -> Iterator[str]:
    for setting in ("practice", "personal"):
        if getattr(before, setting) != getattr(now, setting):
            yield f"--{setting} is now {'on' if getattr(now, setting) else 'off'}."
    if before.follow_through != now.follow_through:
        yield f"Follow-through now earns {now.follow_through:.0%} of an exercise's marks."
    old = dict(before.key.by_name)
    for exercise in now.key.exercises:
        was = old.pop(exercise.name, None)
        if was is None:
            yield f"Added: {exercise.name}."
            continue
        if was.points != exercise.points:
            yield f"{exercise.name} is worth {exercise.points:g}, not {was.points:g}."
        if was.rules != exercise.rules or not gives_same_answer(was, exercise):
            yield f"Corrected: {exercise.name} has a new answer."
        elif len(was.accepted) != len(exercise.accepted):
            yield f"Corrected: {exercise.name} accepts other answers than before."
        elif [m.message for m in was.mistakes] != [m.message for m in exercise.mistakes]:
            yield f"Corrected: {exercise.name} has new known mistakes."
    yield from (f"Removed: {name}." for name in old)
    if before.key.cells != now.key.cells:
        yield "The students' notebook has changed."


def keep_removed_marks(before: Assignment, now: Assignment) -> Iterator[str]:
    removed = before.key.by_name.keys() - now.key.by_name.keys()
    if removed and now.gradebook.exists():
        backup = now.home / f"gradebook-{datetime.now():%Y%m%d-%H%M%S}.db"
        shutil.copyfile(now.gradebook, backup)
        yield f"Marks for removed exercises no longer count. They are kept in {backup}."
