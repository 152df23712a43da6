"""Mark one submission: as written and then, for what was lost, on the lesson's footing."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from heldout_grader.analysis.flow import up_to_last_definition
from heldout_grader.answers.judge import for_grading
from heldout_grader.answers.key import Key
from heldout_grader.marking.damage import describe_damage, note_version
from heldout_grader.marking.first_run import run_as_written
from heldout_grader.marking.matching import match_cells
from heldout_grader.marking.moments import moments_of
from heldout_grader.marking.second_run import lesson_variables, run_on_the_lessons_footing
from heldout_grader.marking.verdicts import Marked, credit_second_run, judge_first_run, note_denials
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.supervisor import Clock, Session
from heldout_grader.submission.reading import Submitted
from heldout_grader.texts import digest

MOST_TROUBLES = 10
UNSOUND = "The lesson's own code failed in the second run, which may have cost marks."


def mark(
    submitted: Submitted,
    key: Key,
    workers: Workers,
    clock: Clock | None = None,
    files: Mapping[str, Path] = {},
    shown: bool = True,
    every_cell: bool = False,
    share: float = 1.0,
) -> Marked:
    """Raises `Unreadable` for another lesson's notebook.

    Unless `every_cell`, a cell is left out if no answer depends on it. Without `shown`, nothing is
    rendered for feedback. `share` is how much of its marks follow-through earns.
    """
    key.require_same_data()
    clock = clock or Clock(Limits())
    # The same file always meets the same probes, and no file can be written to suit its own.
    secret = digest(repr(submitted.cells), 64)
    fresh = [for_grading(e, secret) if e.reference else e for e in key.exercises]
    key = replace(key, exercises=fresh)
    cells, given = match_cells(submitted, key), lesson_variables(key)
    moments = {exercise.name: moments_of(exercise, cells, given) for exercise in key.checked}
    with Session(workers, clock, files) as session:
        first = run_as_written(cells, key, moments, session, shown, every_cell)
    marked = judge_first_run(first, cells, key, describe_damage(submitted, cells, key))

    stopped = {index for index, result in first.results.items() if result.stopped}
    quick = [
        replace(cell, source=up_to_last_definition(cell.source)) if index in stopped else cell
        for index, cell in enumerate(cells)
    ]
    # A letter depends on no earlier answer, so running it again could only be a second guess.
    retried = (e.name for e in key.checked if e.reference and not e.rule.is_pick)
    lost = {name for name in retried if name in marked.lost and not first.attempts[name].stopped}
    with Session(workers, clock, files) as session:
        second = run_on_the_lessons_footing(quick, key, moments, lost, session, every_cell)
    credit_second_run(marked, key, moments, second.scores, share)
    if marked.lost and not second.sound:
        marked.troubles.append(UNSOUND)
    note_denials(marked, first, moments)
    note_version(marked, submitted, key)
    return replace(marked, troubles=marked.troubles[:MOST_TROUBLES])
