"""Turn what came back from the two runs into verdicts and notes."""

import re
from dataclasses import dataclass, field

from heldout_grader.analysis.effects import altered_by
from heldout_grader.analysis.flow import flow_of
from heldout_grader.analysis.tracing import trace
from heldout_grader.answers.judge import LOST, Verdict
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.answers.problems import Problem
from heldout_grader.marking.first_run import FirstRun
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.moments import Moments
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Output, StepResult
from heldout_grader.texts import listed

DENIED_IN_A_FUNCTION = re.compile(r"\b(?:Import|ModuleNotFound|Permission)Error: .*")


@dataclass(frozen=True)
class Marked:
    """`outputs` has an entry for each of `cells`: fresh, and only for the student's own code.

    `repairs` cost no marks. `troubles` may have, and deserve a look. `written` is empty text for a
    question left untouched. `as_written` are the first run's scores. `followed` gives, for an
    exercise that earned marks by follow-through, the exercises whose slips it inherited.
    `second_tries` were better at the end than at their check.
    """

    verdicts: dict[str, Verdict]
    answers: dict[str, Plain]
    written: dict[str, str]
    cells: list[Cell]
    outputs: list[list[Output]]
    repairs: list[str]
    second_tries: list[str]
    troubles: list[str] = field(default_factory=list)
    as_written: dict[str, float] = field(default_factory=dict)
    followed: dict[str, list[str]] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return all(verdict.status == "right" for verdict in self.verdicts.values())

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts.values()), 4)

    @property
    def lost(self) -> list[str]:
        """Attempted, and short of full marks."""
        return [name for name, v in self.verdicts.items() if v.status in LOST]

    def upstream(self, name: str, at: Moments) -> list[int]:
        """The cells that an answer comes from."""
        before = enumerate(self.cells[: (at.final or at.checked) + 1])
        return trace([name], {n: cell.source for n, cell in before if cell.is_run}, kept=at.own)


def _written_answers(cells: list[Cell], key: Key) -> dict[str, str]:
    texts: dict[str, list[str]] = {exercise.name: [] for exercise in key.written}
    for cell in cells:
        if cell.role == Role.WRITTEN and cell.lesson:
            texts[cell.exercise].append(cell.source.replace(cell.lesson.source, "").strip())
    return {name: "\n\n".join(dict.fromkeys(filter(None, parts))) for name, parts in texts.items()}


def _label(cell: Cell) -> str:
    return f"The cell of {cell.exercise}" if cell.role == Role.ANSWER else f"Cell {cell.number}"


def _explained(exercise: Exercise, cells: list[Cell], run: FirstRun) -> Verdict:
    """An answer that is missing because its cell failed, or stored nothing, was attempted."""
    name, verdict = exercise.name, run.attempts[exercise.name].verdict
    answers = [n for n, c in enumerate(cells) if c.role == Role.ANSWER and c.exercise == name]
    errors = [
        result.error
        for index, result in run.results.items()
        if result.error and (index in answers or name in flow_of(cells[index].source).binds)
    ]
    if errors and verdict.status in {"blank", "wrong"}:
        failure = f"Its cell did not finish: {errors[-1].partition(chr(10))[0][:300]}"
        message = failure if verdict.status == "blank" else f"{verdict.message} {failure}"
        return Verdict("wrong", verdict.score, message)
    if verdict.status == "blank" and any(
        set(flow_of(cells[index].source).shape).difference(flow_of(lesson.source).shape)
        for index in answers
        if (lesson := cells[index].lesson)
    ):
        return Verdict("wrong", 0.0, Problem(exercise.rule.nothing_stored).sentence(name))
    return verdict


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
    elif result.error and cell.lesson and cell.lesson.role == Role.WORKED:
        marked.repairs.append(f"{label}, a worked one, failed: {result.error[:200]}")
    if result.cut and cell.is_students_code:
        marked.repairs.append(f"{label} showed too much, so its output was cut.")


def judge_first_run(run: FirstRun, cells: list[Cell], key: Key, repairs: list[str]) -> Marked:
    marked = Marked(
        {exercise.name: _explained(exercise, cells, run) for exercise in key.checked},
        {name: attempt.answer for name, attempt in run.attempts.items()},
        _written_answers(cells, key),
        cells,
        [[] for _ in cells],
        repairs,
        run.second_tries,
    )
    marked.as_written.update({name: verdict.score for name, verdict in marked.verdicts.items()})
    for index, result in run.results.items():
        _note_cell(marked, index, result)
    marked.troubles.extend(each.verdict.message for each in run.attempts.values() if each.stopped)
    return marked


def _listed(names: list[str]) -> str:
    return listed(f"`{name}`" for name in names)


def _upset(marked: Marked, key: Key, name: str, at: Moments) -> str:
    """What kept a right answer from being right, where no earlier exercise was lost."""
    worked = [flow_of(cell.source) for cell in key.cells if cell.role == Role.WORKED]
    given = set[str]().union(*(flow.binds for flow in worked))
    upstream = [n for n in marked.upstream(name, at) if n not in at.own]
    used = set[str]().union(*(flow_of(marked.cells[n].source).reads for n in [*upstream, *at.own]))
    for cell in (marked.cells[n] for n in upstream[::-1] if marked.cells[n].is_students_code):
        if changed := given & used & {*flow_of(cell.source).binds, *altered_by(cell.source)}:
            place = f"`{cell.exercise}`" if cell.role == Role.ANSWER else f"cell {cell.number}"
            return f"the change to {_listed(sorted(changed))} in {place}"
    return "a difference between your earlier cells and the lesson's"


def credit_second_run(
    marked: Marked, key: Key, moments: dict[str, Moments], scores: dict[str, float], share: float
) -> None:
    """An inherited slip earns `share` of what the second run adds. Other damage costs nothing."""
    first = dict(marked.verdicts)
    gained = {name: score for name, score in scores.items() if score > first[name].score}
    points = {exercise.name: exercise.points for exercise in key.checked}
    slipped = [n for n in points if gained.get(n, first[n].score) < points[n]]
    for name, score in gained.items():
        cells = [marked.cells[n] for n in marked.upstream(name, moments[name])]
        flows = [flow_of(code) for cell in cells for code in (cell.source, cell.without_answer)]
        slips = [n for n in slipped if n != name and any(n in flow.reads for flow in flows)]
        if slips and not share:
            continue
        cause = (
            f"the slip in {_listed(slips)}" if slips else _upset(marked, key, name, moments[name])
        )
        whole = score == points[name]
        message = f"`{name}` {'is right' if whole else 'earns more'}, apart from {cause}."
        if slips:
            marked.followed[name] = slips
            score = round(first[name].score + share * (score - first[name].score), 4)
        else:
            marked.repairs.append(message.replace("`", ""))
        marked.verdicts[name] = Verdict("right" if whole else "wrong", score, message)


def note_denials(marked: Marked, run: FirstRun, moments: dict[str, Moments]) -> None:
    """What works on the student's computer and not in the grader is no fault of theirs."""
    denied = {index: r.passed_over for index, r in run.results.items() if r.passed_over}
    in_functions = (DENIED_IN_A_FUNCTION.search(marked.verdicts[n].message) for n in marked.lost)
    costly = [found[0] for found in in_functions if found]
    for name in marked.lost if denied else []:
        costly += [denied[n] for n in marked.upstream(name, moments[name]) if n in denied]
    if costly:
        marked.troubles.append(f"What the grader cannot run may have cost marks. {costly[0][:200]}")
    elif denied:
        marked.repairs.append(f"A line was passed over. {next(iter(denied.values()))[:200]}")
