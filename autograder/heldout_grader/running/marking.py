"""Mark one submission: repair it, run it in a worker, and judge what comes back."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from heldout_grader.answers.judge import BLANK, Verdict, judge
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.files import writable
from heldout_grader.running.planning import Plan, lesson_cells_for, plan_run
from heldout_grader.running.reading import Submitted
from heldout_grader.running.repair import Cell, repair
from heldout_grader.running.steps import Limits, Output, StepResult
from heldout_grader.running.supervisor import run_steps
from heldout_grader.running.workers import Workers

DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Marked:
    """`outputs` has an entry for each of `cells`: fresh, and only for the student's own code.

    `repairs` cost no marks. `troubles` may have, and deserve a look. `written` is empty text for a
    question left untouched.
    """

    verdicts: dict[str, Verdict]
    answers: dict[str, Plain]
    written: dict[str, str]
    cells: list[Cell]
    outputs: list[list[Output]]
    repairs: list[str]
    troubles: list[str]

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts.values()), 4)


def _judge_result(exercise: Exercise, result: StepResult) -> tuple[Verdict, Plain]:
    if result.stopped:
        message = f"`{exercise.name}` could not be checked, because {result.stopped}."
        return Verdict("wrong", 0.0, message), BLANK
    answer = result.value if isinstance(result.value, dict) else BLANK
    verdict = judge(exercise, answer)
    return replace(verdict, message=writable(verdict.message)), answer


def _counted(exercise: Exercise, tried: list[tuple[Verdict, Plain]]) -> tuple[Verdict, Plain]:
    attempts = [pair for pair in tried if pair[0].status != "blank"] or tried
    if exercise.kind == "choice":
        # Counting the best would reward listing every option.
        options = [pair for pair in attempts if pair[0].status in {"right", "mistake"}]
        return (options or attempts)[-1]
    return max(attempts, key=lambda pair: pair[0].score)


def _written_answers(cells: list[Cell], key: Key) -> dict[str, str]:
    texts: dict[str, list[str]] = {exercise.name: [] for exercise in key.written}
    for cell in cells:
        if cell.role == "written" and cell.lesson:
            texts[cell.exercise].append(cell.source.replace(cell.lesson.source, "").strip())
    return {name: "\n\n".join(dict.fromkeys(filter(None, parts))) for name, parts in texts.items()}


def _label(cell: Cell, index: int) -> str:
    return f"The cell of {cell.exercise}" if cell.role == "answer" else f"Cell {index + 1}"


def _explain_failure(verdict: Verdict, errors: list[str]) -> Verdict:
    """An answer that is missing because its cell failed was attempted: say what happened."""
    if not errors or verdict.status not in {"blank", "wrong"}:
        return verdict
    failure = f"Its cell did not finish: {errors[-1].partition(chr(10))[0][:300]}"
    message = failure if verdict.status == "blank" else f"{verdict.message} {failure}"
    return Verdict("wrong", verdict.score, message)


def _note_cell(marked: Marked, index: int, result: StepResult) -> None:
    cell = marked.cells[index]
    label = _label(cell, index)
    if cell.is_students_code:
        marked.outputs[index] = result.outputs
    if result.stopped:
        marked.outputs[index] = [Output("error", f"Stopped: {result.stopped}")]
        marked.troubles.append(f"{label} was stopped because {result.stopped}.")
    elif result.error.startswith("MemoryError"):
        marked.troubles.append(f"{label} ran out of memory.")
    elif result.error and cell.role == "worked":
        marked.troubles.append(f"{label}, a worked one, failed: {result.error[:200]}")
    if result.cut and cell.is_students_code:
        marked.repairs.append(f"{label} showed too much, so its output was cut.")


def _note_exercise(
    marked: Marked, exercise: Exercise, captures: list[StepResult], errors: list[str]
) -> None:
    name = exercise.name
    tried = [_judge_result(exercise, capture) for capture in captures]
    verdict, marked.answers[name] = _counted(exercise, tried)
    marked.verdicts[name] = _explain_failure(verdict, errors)
    if any(capture.stopped for capture in captures) and not verdict.score:
        marked.troubles.append(verdict.message)
    if len({json.dumps(answer) for v, answer in tried if v.status != "blank"}) > 1:
        counted = "last" if exercise.kind == "choice" else "best"
        marked.repairs.append(f"{name} was given several values, and the {counted} was counted.")


def _note_results(marked: Marked, key: Key, plan: Plan, results: list[StepResult]) -> None:
    errors = defaultdict(list)
    for index, step in plan.runs.items():
        cell, result = marked.cells[index], results[step]
        _note_cell(marked, index, result)
        if result.error and cell.role == "answer":
            errors[cell.exercise].append(result.error)
    for exercise in key.checked:
        captures = [results[step] for step in plan.captures[exercise.name]]
        _note_exercise(marked, exercise, captures, errors[exercise.name])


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
    key.require_same_data()
    cells, repairs = repair(submitted, key)
    plan = plan_run(cells, key, shown, every_cell)
    results = run_steps(plan.steps, workers, limits, files)
    failed = any(results[n].error for at, n in plan.runs.items() if cells[at].role == "worked")
    if failed and not every_cell and not any(result.stopped for result in results):
        # A variable that it failed to assign keeps its value from a cell that was left out.
        return mark(submitted, key, workers, limits, files, shown, every_cell=True)
    if own_key and not failed:
        wanted = {step.code for step in plan.steps if step.replayable}
        workers.record(lesson_cells_for(key, wanted, with_seed=not submitted.student_id), files)

    marked = Marked({}, {}, _written_answers(cells, key), cells, [[] for _ in cells], repairs, [])
    _note_results(marked, key, plan, results)
    if submitted.built_with and submitted.built_with[1] != key.id:
        complete = all(verdict.status == "right" for verdict in marked.verdicts.values())
        (marked.repairs if complete else marked.troubles).append(
            "The notebook was made from another version of the lesson than the one it is marked by."
        )
    return replace(marked, troubles=marked.troubles[:10])
