"""Mark one submission: repair it, run it in a worker, and judge what comes back."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from heldout_grader.answers.key import Key
from heldout_grader.marking.matching import Cell, repair
from heldout_grader.marking.planning import Plan, lesson_cells_for, plan_run
from heldout_grader.marking.restoring import restorations
from heldout_grader.marking.verdicts import Marked, Run, judge_run
from heldout_grader.roles import Role
from heldout_grader.sandbox.pool import Workers
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.supervisor import run_steps
from heldout_grader.submission.reading import Submitted

DEFAULT_LIMITS = Limits()


def _note_version(marked: Marked, submitted: Submitted, key: Key) -> None:
    if submitted.built_with and submitted.built_with[1] != key.id:
        seen = {cell.source for cell in submitted.cells}
        looks_alike = all(
            c.source in seen for c in key.cells if c.role in {Role.PROMPT, Role.WORKED}
        )
        (marked.repairs if looks_alike or marked.complete else marked.troubles).append(
            "The notebook was made from another version of the lesson than the one it is marked by."
        )


def _describe(plan: Plan, as_submitted: list[Cell]) -> Iterator[str]:
    if count := sum(not plan.cells[index].number for index in plan.runs):
        yield f"Restored {count} deleted or edited worked cell(s) that later cells need."
    kept = {cell.number for cell in plan.cells if cell.is_run}
    if left_out := sorted({cell.number for cell in as_submitted if cell.is_run} - kept):
        yield (
            f"Cell(s) {', '.join(map(str, left_out))} were not run, since they may change the "
            "lesson's data or random numbers."
        )


def mark(
    submitted: Submitted,
    key: Key,
    workers: Workers,
    limits: Limits = DEFAULT_LIMITS,
    files: Mapping[str, Path] = {},
    shown: bool = True,
    every_cell: bool = False,
    own_key: bool = False,
) -> Marked:
    """Raises `Unreadable` for another lesson's notebook.

    Unless `every_cell`, unchanged worked cells are replayed, or left out if no answer depends on
    them. Without `shown`, nothing is rendered for feedback. `own_key` says that the key is the
    user's and did not come with the notebook: only then are its cells recorded for replay.
    """

    def execute(plan: Plan) -> Run:
        run = Run(plan, run_steps(plan.steps, workers, limits, files))
        if run.worked_cell_failed and not (plan.every_cell or any(r.stopped for r in run.results)):
            # A variable that it failed to assign keeps its value from a cell that was left out.
            return execute(plan_run(plan.cells, key, shown, every_cell=True))
        if own_key and not run.worked_cell_failed:
            wanted = {step.code for step in plan.steps if step.replayable}
            workers.record(lesson_cells_for(key, wanted, not submitted.student_id), files)
        return run

    key.require_same_data()
    cells, repairs = repair(submitted, key)
    run = execute(first := plan_run(cells, key, shown, every_cell))
    marked = judge_run(run, key, repairs)
    # The lesson's version may undo an edit that the answers rely on, so it must prove better.
    for restored in restorations(cells, key, failed=run.errors):
        if marked.complete:
            break
        plan = plan_run(restored, key, shown, every_cell)
        if plan.steps != first.steps:
            again = execute(plan)
            other = judge_run(again, key, [*repairs, *_describe(plan, cells)])
            if (other.score, -len(again.errors)) > (marked.score, -len(run.errors)):
                marked, run = other, again
    _note_version(marked, submitted, key)
    return replace(marked, troubles=marked.troubles[:10])
