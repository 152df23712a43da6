"""The second run: each lost exercise on the lesson's footing, whatever went wrong before it.

It holds solutions. So a worker is sent each only after that exercise has been captured, and
nothing leaves this module but scores.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from heldout_grader.analysis.flow import flow_of, names_read
from heldout_grader.analysis.skipping import cells_to_run
from heldout_grader.analysis.tracing import trace
from heldout_grader.answers.key import Exercise, Key
from heldout_grader.marking import footing
from heldout_grader.marking.first_run import attempt_from, opening_step
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.moments import Moments, students_code
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step
from heldout_grader.sandbox.supervisor import Session

TAKE_BACK = Step(call=f"{footing.__name__}:take_back")


@dataclass
class SecondRun:
    """It is not `sound` if the lesson's own code failed, or time ran out."""

    scores: dict[str, float] = field(default_factory=dict)
    sound: bool = True


@dataclass
class _Turn:
    """The student's cells that run before one of the lesson's: `stages` each end in a capture."""

    helpers: list[int] = field(default_factory=list)
    stages: list[list[int]] = field(default_factory=list)


def _lesson_code(key: Key) -> list[str]:
    """For each of the lesson's cells, what the master ran there."""
    solutions = {exercise.name: exercise.solution for exercise in key.checked}
    given = {Role.WORKED, Role.SEED}
    return [
        solutions[c.exercise] if c.role == Role.ANSWER else c.source if c.role in given else ""
        for c in key.cells
    ]


def _shared_by_cell(key: Key) -> list[frozenset[str]]:
    """What each cell adds to the lesson's variables.

    Of a solution's, these are the answer and whatever the lesson goes on to use.
    """
    shared, used = [], set[str]()
    for cell, source in zip(key.cells[::-1], _lesson_code(key)[::-1], strict=True):
        flow = flow_of(source)
        used |= flow.later_reads | {cell.exercise}
        shared.append(flow.binds & used if cell.role == Role.ANSWER else flow.binds)
        used = (used - flow.settles) | names_read(source)
    return shared[::-1]


def lesson_variables(key: Key) -> set[str]:
    return set().union(*_shared_by_cell(key))


def _turns(
    cells: list[Cell], key: Key, moments: dict[str, Moments], lost: Collection[str], every: bool
) -> dict[int, _Turn]:
    """By position in the lesson. A helper runs where it stands, an answer before its solution."""
    positions = {cell.id: position for position, cell in enumerate(key.cells)}
    places, place = [], 0
    for cell in cells:
        place = positions[cell.lesson.id] + 1 if cell.lesson else place
        places.append(place)
    turns: dict[int, _Turn] = defaultdict(_Turn)
    helpers = {n: places[n] for n, cell in enumerate(cells) if every and cell.role == Role.CODE}
    given: set[str] = set()
    for position, (lesson, shared) in enumerate(zip(key.cells, _shared_by_cell(key), strict=True)):
        if lesson.role == Role.ANSWER and (name := lesson.exercise) in lost:
            at, stages, done = moments[name], [], set[int]()
            first = min(at.own, default=at.checked)
            for end in [at.checked] if at.final is None else [at.checked, at.final]:
                needed = trace([name], students_code(cells, end), given - {name}, at.own)
                stages.append([n for n in needed if n >= first and n not in done])
                done.update(needed)
            if any(given & flow_of(cells[index].source).reads for index in done):
                turns[position].stages = stages
                for index in (n for n in done if n < first):
                    helpers[index] = min(helpers.get(index, places[index]), position)
        given |= shared
    for index, place in sorted(helpers.items()):
        if not any(index in stage for stage in turns[place].stages):
            turns[place].helpers.append(index)
    return turns


def _helper_code(cell: Cell, key: Key) -> str:
    """What an earlier answer's cell goes on to make is made from the solution, if there is one."""
    solved = any(e.solution for e in key.checked if e.name == cell.exercise)
    return cell.without_answer if solved else cell.source


def _needed(cells: list[Cell], key: Key, turns: dict[int, _Turn]) -> list[bool]:
    """For each of the lesson's cells, whether a turn needs it."""
    sources: list[str] = []
    changes: list[list[str] | None] = []
    own = []
    for position, (lesson, source) in enumerate(zip(key.cells, _lesson_code(key), strict=True)):
        turn = turns[position]
        sources += (_helper_code(cells[index], key) for index in turn.helpers)
        sources += (cells[index].source for stage in turn.stages for index in stage)
        changes += [None] * (len(sources) - len(changes))
        own.append(len(sources))
        sources.append(source)
        changes.append(lesson.changes)
    needed = cells_to_run(sources, changes)
    return [needed[index] for index in own]


def _batches(
    cells: list[Cell], key: Key, turns: dict[int, _Turn], every_cell: bool
) -> Iterator[tuple[list[tuple[Step, bool]], Exercise, list[list[Step]]]]:
    """For each lost exercise: the steps that lead to it, each with whether it is the lesson's own,
    and the stages of its answer.
    """
    needed = [True] * len(key.cells) if every_cell else _needed(cells, key, turns)
    steps, shared, bound = [(opening_step(key), True)], set[str](), set[str]()
    lesson = zip(key.cells, _lesson_code(key), _shared_by_cell(key), needed, strict=True)
    for position, (cell, source, adds, runs) in enumerate(lesson):
        turn = turns[position]
        lend = Step(call=f"{footing.__name__}:lend", arguments=([*shared], [*(bound - shared)]))
        if turn.helpers:
            helpers = (Step(_helper_code(cells[index], key)) for index in turn.helpers)
            steps += [(step, False) for step in (lend, *helpers, TAKE_BACK)]
        if turn.stages:
            exercise = key.by_name[cell.exercise]
            # Figures stay open within a cell that was cut at a `check`.
            stages = [
                [Step(cells[n].source, goes_on=goes_on) for n, goes_on in _parts(cells, stage)]
                for stage in turn.stages
            ]
            yield [*steps, (lend, False)], exercise, stages
            steps = [(TAKE_BACK, False)]
        if source and runs:
            steps.append((Step(source), True))
        shared |= adds
        bound |= flow_of(source).binds


def _parts(cells: list[Cell], stage: list[int]) -> Iterator[tuple[int, bool]]:
    for index in stage:
        yield index, any(cell.number == cells[index].number for cell in cells[index + 1 :][:1])


def run_on_the_lessons_footing(
    cells: list[Cell],
    key: Key,
    moments: dict[str, Moments],
    lost: Collection[str],
    session: Session,
    every_cell: bool = False,
) -> SecondRun:
    run = SecondRun()
    turns = _turns(cells, key, moments, lost, every_cell)
    for leading, exercise, stages in _batches(cells, key, turns, every_cell):
        for stage in stages:
            steps = [step for step, _ in leading] + stage
            goes_on = bool(stage) and stage[-1].goes_on
            *results, captured = session.run([*steps, footing.capture_step(exercise, goes_on)])
            failed = (r.error for r, (_, ours) in zip(results, leading, strict=False) if ours)
            run.sound &= not any(failed)
            score = attempt_from(exercise, captured).verdict.score
            run.scores[exercise.name] = max(score, run.scores.get(exercise.name, 0))
            leading = []
            if score == exercise.points:
                break
    return run
