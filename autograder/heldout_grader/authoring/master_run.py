"""Run a master from top to bottom, and keep what its cells declare, show and change."""

import ast
import re
from dataclasses import dataclass, field, replace
from itertools import compress

from heldout_grader.analysis.flow import names_read, parse
from heldout_grader.analysis.skipping import cells_to_run
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.authoring.master import Master, MasterCell
from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Limits, Output, Step
from heldout_grader.sandbox.supervisor import run_steps

WATCHING = "heldout_grader.authoring.watching"
OPENED_FILES = "heldout_grader.authoring.opened_files"
TAKE_DECLARATION = "heldout_grader.authoring.exercise:_take_declaration"
TARGET = "heldout_grader.authoring.targets:draw_target"
AUTHOR_LIMITS = Limits(
    cell_seconds=300, notebook_seconds=1200, memory_bytes=8192 * MEGABYTE, cell_figures=20
)
UNSEEDED = re.compile(r"\b(default_rng|RandomState|Random)\(\)")
NOT_COPIED = (
    "If it is a file of yours: the lesson runs in a folder of its own, with only the files whose "
    'whole path its code spells out, as in "data/a.csv", and the modules right beside the master.'
)


class LessonUnavailable(UserError):
    """The master says that it cannot run on this machine."""


@dataclass(frozen=True)
class Declaration:
    exercise: Exercise
    starter: str = ""
    also: list[Plain] = field(default_factory=list)

    @property
    def marking_notes(self) -> tuple[str, list[str]]:
        """A heading and its points, for the instructor."""
        if self.exercise.rubric:
            return "Rubric", self.exercise.rubric
        return "Known mistakes", [mistake.message for mistake in self.exercise.mistakes]


@dataclass
class MasterRun:
    """`outputs` and `changes` are by cell. A false claim is not an error until validation.

    `drew` says that the run used a global random generator. `private_files` were opened by the
    author's cells alone.
    """

    declarations: dict[str, Declaration] = field(default_factory=dict)
    outputs: dict[MasterCell, list[Output]] = field(default_factory=dict)
    changes: dict[MasterCell, list[str]] = field(default_factory=dict)
    false_claims: list[str] = field(default_factory=list)
    drew: bool = False
    private_files: set[str] = field(default_factory=set)


def _declaration(master: Master, fields: Plain, earlier: dict[str, Declaration]) -> Declaration:
    exercise = Exercise.from_plain(fields.pop("exercise"))
    if unknown := [name for name in exercise.needs if name not in earlier]:
        place = master.place(master.cell(Role.DECLARATION, exercise.name))
        raise UserError(
            f"{place}: `{exercise.name}` needs `{unknown[0]}`, which is not an earlier exercise."
        )
    title = master.exercise_title(exercise.name)
    role = Role.MODEL if exercise.rule.by_hand else Role.SOLUTION
    solution = master.cell(role, exercise.name).source
    return Declaration(replace(exercise, title=title, solution=solution), **fields)


def _watching(cell: MasterCell, seeded: bool) -> Step:
    reads = sorted(names_read(cell.source))
    return Step(call=f"{WATCHING}:changed_in_place", arguments=(seeded, reads))


def _showing_its_answer(cell: MasterCell) -> str:
    """A solution that ends in an assignment would show an instructor nothing."""
    tree, name = parse(cell.source), cell.exercise
    if cell.role != Role.SOLUTION or not tree or not isinstance(tree.body[-1], ast.Assign):
        return cell.source
    return f"{cell.source}\ngetattr({name}, 'params', {name})"


def _run(
    master: Master,
    cells: list[MasterCell],
    workers: Workers,
    watch: bool = False,
    shown: bool = False,
) -> MasterRun:
    if master.is_problem_set:
        raise UserError(
            f"{master.name} is a problem set, which has no one student copy. Use `heldout release` "
            "or `heldout practice`."
        )
    seeded = any("seed(" in cell.source for cell in cells)
    files, solution = master.files(), ""
    steps = [Step(call=f"{OPENED_FILES}:watch_files", arguments=(list(files) if watch else [],))]
    for cell in cells:
        solution = cell.source if cell.role == Role.SOLUTION else solution
        visible = cell.role not in {Role.AUTHOR, Role.DECLARATION}
        is_last = cell.role == Role.DECLARATION
        steps += [
            Step(_showing_its_answer(cell) if shown else cell.source, shown and visible),
            Step(call=TAKE_DECLARATION, arguments=(solution,)),
            _watching(cell, seeded) if watch else Step(),
            Step(call=f"{OPENED_FILES}:take_opened"),
            Step(call=TARGET, arguments=(cell.exercise,)) if watch and is_last else Step(),
        ]
    generators = Step(call=f"{WATCHING}:global_generators")
    before, _, *results, after = run_steps(
        [generators, *steps, generators], workers, AUTHOR_LIMITS, files, trusted=True
    )
    master_run = MasterRun(drew=before.value != after.value)
    shared: set[str] = set()
    for index, cell in enumerate(cells):
        ran, declared, changed, opened, target = results[5 * index : 5 * index + 5]
        error = ran.error or declared.error or changed.error
        if error.startswith("Unavailable: "):
            raise LessonUnavailable(f"{master.name} {error.partition(': ')[2]}.")
        if error.startswith("AssertionError") and cell.role == Role.AUTHOR:
            detail = error.partition(": ")[2]
            master_run.false_claims.append(
                f"{master.place(cell)}: a claim is false. {detail}".strip()
            )
        elif error.startswith(("FileNotFoundError", "ModuleNotFoundError")):
            raise UserError(f"{master.place(cell)}: {error}. {NOT_COPIED}")
        elif error:
            raise UserError(f"{master.place(cell)}: {error}")
        if bool(declared.value) != (cell.role == Role.DECLARATION):
            raise UserError(f"{master.place(cell)}: an `exercise` call must end a cell of its own.")
        if declared.value:
            declared.value["exercise"]["target"] = target.value or ""
            declarations = master_run.declarations
            declarations[cell.exercise] = _declaration(master, declared.value, declarations)
        master_run.outputs[cell] = ran.outputs
        master_run.changes[cell] = changed.value or []
        for name, on_import in opened.value or []:
            is_authors = cell.role in {Role.AUTHOR, Role.DECLARATION} and not on_import
            (master_run.private_files if is_authors else shared).add(name)
    master_run.private_files -= shared
    return master_run


def _require_same_answers(master: Master, first: MasterRun, workers: Workers) -> None:
    changes = {cell.source: changed for cell, changed in first.changes.items()}
    for name, again in record_answers(master, changes, workers).declarations.items():
        exercise, answer = first.declarations[name].exercise, again.exercise.reference
        if answer and judge(exercise, answer).status != "right":
            raise UserError(
                f"{master.place(master.cell(Role.SOLUTION, name))}: `{name}` has another answer on "
                "each run, so no student could get it right. Seed whatever is random, as in "
                "`random_state=SEED` or `default_rng(SEED)`."
            )


def record(master: Master, workers: Workers, shown: bool = False) -> MasterRun:
    """Run every cell. With `shown`, results and figures are rendered too."""
    master_run = _run(master, master.code, workers, watch=True, shown=shown)
    unseeded = any(UNSEEDED.search(cell.source) for cell in master.code)
    if master_run.drew or unseeded or master.has_modules:
        _require_same_answers(master, master_run, workers)
    return master_run


def record_if_available(master: Master, workers: Workers) -> MasterRun:
    """Run and render every cell, or none of a lesson that has no exercises and cannot run here."""
    try:
        return record(master, workers, shown=True)
    except LessonUnavailable:
        if master.has_exercises:
            raise
        return MasterRun()


def record_claims(master: Master, workers: Workers) -> MasterRun:
    """Run every cell, without watching what each changes."""
    return _run(master, master.code, workers)


def record_answers(master: Master, changes: dict[str, list[str]], workers: Workers) -> MasterRun:
    """Run only what the declarations need. `changes` is by source, from an earlier run."""
    cells = master.code
    optional = [
        changes.get(cell.source)
        if cell.role == Role.WORKED
        else []
        if cell.role == Role.AUTHOR
        else None
        for cell in cells
    ]
    sources = [cell.source for cell in cells]
    kept = list(compress(cells, cells_to_run(sources, optional)))
    return _run(master, kept, workers)
