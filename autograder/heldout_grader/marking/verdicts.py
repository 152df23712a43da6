"""Turn what came back from one run of a notebook into verdicts and notes."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.functions import too_good
from heldout_grader.answers.judge import BLANK, Verdict, judge
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.answers.problems import Problem
from heldout_grader.files import writable
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.planning import Plan
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Output, StepResult

# More different values than this may be guesses.
USUAL_TRIES = 3
NO_PACKAGE = re.compile(r"\b(?:ImportError|ModuleNotFoundError): .*")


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
    def complete(self) -> bool:
        return all(verdict.status == "right" for verdict in self.verdicts.values())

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
        if cell.role == Role.WRITTEN and cell.lesson:
            texts[cell.exercise].append(cell.source.replace(cell.lesson.source, "").strip())
    return {name: "\n\n".join(dict.fromkeys(filter(None, parts))) for name, parts in texts.items()}


def _label(cell: Cell) -> str:
    if cell.role == Role.ANSWER:
        return f"The cell of {cell.exercise}"
    return f"Cell {cell.number}" if cell.number else "A restored cell"


def _explain_failure(verdict: Verdict, errors: list[str]) -> Verdict:
    """An answer that is missing because its cell failed was attempted: say what happened."""
    if not errors or verdict.status not in {"blank", "wrong"}:
        return verdict
    failure = f"Its cell did not finish: {errors[-1].partition(chr(10))[0][:300]}"
    message = failure if verdict.status == "blank" else f"{verdict.message} {failure}"
    return Verdict("wrong", verdict.score, message)


def _explain_blank(verdict: Verdict, exercise: Exercise, cells: list[Cell]) -> Verdict:
    """So was one whose cell holds new code, but leaves nothing in the variable."""
    if verdict.status != "blank" or not any(
        set(flow_of(cell.source).shape).difference(flow_of(cell.lesson.source).shape)
        for cell in cells
        if cell.role == Role.ANSWER and cell.lesson and cell.exercise == exercise.name
    ):
        return verdict
    problem = Problem("empty_axes" if exercise.kind == "figure" else "not_stored")
    return Verdict("wrong", 0.0, problem.sentence(exercise.name))


def _note_cell(marked: Marked, index: int, result: StepResult) -> None:
    cell = marked.cells[index]
    label = _label(cell)
    if cell.is_students_code:
        marked.outputs[index] = result.outputs
    if result.stopped:
        marked.outputs[index] = [Output("error", f"Stopped: {result.stopped}")]
        marked.troubles.append(f"{label} was stopped because {result.stopped}.")
    elif result.error.startswith("MemoryError"):
        marked.troubles.append(f"{label} ran out of memory.")
    elif result.error and cell.role == Role.WORKED:
        marked.troubles.append(f"{label}, a worked one, failed: {result.error[:200]}")
    elif result.error and cell.role == Role.CODE and cell.lesson:
        marked.repairs.append(f"{label}, an edited worked one, failed: {result.error[:200]}")
    if result.cut and cell.is_students_code:
        marked.repairs.append(f"{label} showed too much, so its output was cut.")


def _note_exercise(
    marked: Marked, exercise: Exercise, captures: list[StepResult], errors: list[str]
) -> None:
    name = exercise.name
    tried = [_judge_result(exercise, capture) for capture in captures]
    verdict, marked.answers[name] = _counted(exercise, tried)
    marked.verdicts[name] = _explain_blank(
        _explain_failure(verdict, errors), exercise, marked.cells
    )
    if exercise.kind == "scored" and verdict.score and too_good(marked.answers[name], exercise):
        marked.troubles.append(
            f"{name} predicts far better than the model answer. Check that it learns only from "
            "the rows that it is given."
        )
    if any(capture.stopped for capture in captures) and not verdict.score:
        marked.troubles.append(verdict.message)
    values = len({json.dumps(answer) for v, answer in tried if v.status != "blank"})
    if values > 1:
        counted = "last" if exercise.kind == "choice" else "best"
        notes = marked.troubles if values > USUAL_TRIES and verdict.score else marked.repairs
        notes.append(f"{name} was given several values, and the {counted} was counted.")


@dataclass(frozen=True)
class Run:
    plan: Plan
    results: list[StepResult]

    @property
    def errors(self) -> dict[int, str]:
        """By cell."""
        ran = {index: self.results[step].error for index, step in self.plan.runs.items()}
        return {index: error for index, error in ran.items() if error}

    @property
    def worked_cell_failed(self) -> bool:
        return any(self.plan.cells[index].role == Role.WORKED for index in self.errors)


def _later_errors(marked: Marked) -> list[str]:
    """Not those of mounting Colab's drive, on which no answer depends."""
    return [
        output.content
        for cell, outputs in zip(marked.cells, marked.outputs, strict=True)
        for output in outputs
        if output.kind == "error" and "google.colab" not in cell.source
    ]


def _note_packages(marked: Marked, errors: Iterable[str]) -> None:
    """A package that the student has and the grader lacks is no fault of theirs."""
    messages = [verdict.message for verdict in marked.verdicts.values()]
    if found := next(filter(None, map(NO_PACKAGE.search, [*errors, *messages])), None):
        used = any("NameError" in text for text in [*messages, *_later_errors(marked)])
        wrong = any(verdict.status == "wrong" for verdict in marked.verdicts.values())
        if wrong and (used or any(map(NO_PACKAGE.search, messages))):
            marked.troubles.append(f"A failed import may have cost marks. {found[0][:200]}")
        else:
            marked.repairs.append(f"A failed import was passed over. {found[0][:200]}")


def _is_attempt_at(name: str, cell: Cell) -> bool:
    if cell.role == Role.ANSWER:
        return cell.exercise == name
    return cell.role == Role.CODE and name in flow_of(cell.source).binds


def judge_run(run: Run, key: Key, repairs: list[str]) -> Marked:
    cells, errors = run.plan.cells, run.errors
    written = _written_answers(cells, key)
    marked = Marked({}, {}, written, cells, [[] for _ in cells], list(repairs), [])
    for index, step in run.plan.runs.items():
        _note_cell(marked, index, run.results[step])
    for exercise in key.checked:
        captures = [run.results[step] for step in run.plan.captures[exercise.name]]
        own_errors = [errors[n] for n in errors if _is_attempt_at(exercise.name, cells[n])]
        _note_exercise(marked, exercise, captures, own_errors)
    _note_packages(marked, errors.values())
    return marked
