"""Mark one submission: repair it, run it in a worker, and judge what comes back."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from heldout_grader.answers.judge import BLANK, Verdict, judge
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.files import writable
from heldout_grader.running.flow import cells_to_run
from heldout_grader.running.moments import moments
from heldout_grader.running.reading import Submitted
from heldout_grader.running.repair import Cell, repair
from heldout_grader.running.steps import Limits, Output, Step, StepResult
from heldout_grader.running.supervisor import run_steps
from heldout_grader.running.workers import Workers

PRELUDE = "from heldout_grader.student import check, hint, personal_seed, progress, start"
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


def capture_step(exercise: Exercise) -> Step:
    call = "heldout_grader.running.worker:capture_answer"
    return Step(call=call, arguments=(exercise.name, exercise.kind, exercise.probe))


def _cells_that_run(cells: list[Cell], every_cell: bool) -> list[bool]:
    sources = [c.source if c.is_students_code or c.role == "worked" else "" for c in cells]
    if every_cell:
        return list(map(bool, sources))
    changes = [None if c.is_students_code else c.lesson.changes if c.lesson else [] for c in cells]
    return [
        run and bool(source)
        for run, source in zip(cells_to_run(sources, changes), sources, strict=True)
    ]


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


def mark(
    submitted: Submitted,
    key: Key,
    workers: Workers,
    limits: Limits = DEFAULT_LIMITS,
    files: Mapping[str, Path] = {},
    shown: bool = True,
    every_cell: bool = False,
) -> Marked:
    """Raises `Unreadable` for another lesson's notebook.

    Unless `every_cell`, unchanged worked cells that no answer depends on are left out. Without
    `shown`, nothing is rendered for feedback.
    """
    key.require_same_data()
    cells, repairs = repair(submitted, key)
    captures = defaultdict(list)
    for exercise in key.checked:
        for index in moments(exercise, cells):
            captures[index].append(exercise)
    seeds = [cell.source for cell in key.cells if cell.role == "seed"]
    steps = [Step("\n".join([PRELUDE, *seeds]))]
    cell_steps: dict[int, int] = {}
    capture_steps = defaultdict(list)
    for index, (cell, runs) in enumerate(
        zip(cells, _cells_that_run(cells, every_cell), strict=True)
    ):
        if runs:
            cell_steps[index] = len(steps)
            steps.append(Step(cell.source, shown=shown and (every_cell or cell.is_students_code)))
        for exercise in captures[index]:
            capture_steps[exercise.name].append(len(steps))
            steps.append(capture_step(exercise))
    results = run_steps(steps, workers, limits, files)
    worked = [results[step] for index, step in cell_steps.items() if cells[index].role == "worked"]
    if not every_cell and any(r.error for r in worked) and not any(r.stopped for r in results):
        # A variable that it failed to assign keeps its value from a cell that was left out.
        return mark(submitted, key, workers, limits, files, shown, every_cell=True)

    troubles = []
    errors = defaultdict(list)
    outputs: list[list[Output]] = [[] for _ in cells]
    for index, step in cell_steps.items():
        cell, result = cells[index], results[step]
        if cell.is_students_code:
            outputs[index] = result.outputs
        if result.stopped:
            outputs[index] = [Output("error", f"Stopped: {result.stopped}")]
            troubles.append(f"{_label(cell, index)} was stopped because {result.stopped}.")
        elif result.error.startswith("MemoryError"):
            troubles.append(f"{_label(cell, index)} ran out of memory.")
        elif result.error and cell.role == "worked":
            troubles.append(f"{_label(cell, index)}, a worked one, failed: {result.error[:200]}")
        if result.cut and cell.is_students_code:
            repairs.append(f"{_label(cell, index)} showed too much, so its output was cut.")
        if result.error and cell.role == "answer":
            errors[cell.exercise].append(result.error)

    verdicts, answers = {}, {}
    for exercise in key.checked:
        name = exercise.name
        tried = [_judge_result(exercise, results[step]) for step in capture_steps[name]]
        verdict, answers[name] = _counted(exercise, tried)
        verdicts[name] = _explain_failure(verdict, errors[name])
        if any(results[step].stopped for step in capture_steps[name]) and not verdict.score:
            troubles.append(verdict.message)
        if len({json.dumps(answer) for v, answer in tried if v.status != "blank"}) > 1:
            counted = "last" if exercise.kind == "choice" else "best"
            repairs.append(f"{name} was given several values, and the {counted} was counted.")
    named_key = submitted.built_with[1] if submitted.built_with else key.id
    if named_key != key.id:
        complete = all(verdict.status == "right" for verdict in verdicts.values())
        (repairs if complete else troubles).append(
            "The notebook was made from another version of the lesson than the one it is marked by."
        )
    written = _written_answers(cells, key)
    return Marked(verdicts, answers, written, cells, outputs, repairs, troubles[:10])
