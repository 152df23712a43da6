"""Derive the key, with the cells of the student copy, from a master and its run."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from heldout_grader.analysis.flow import tree_of
from heldout_grader.answers.key import Exercise, Key, LessonCell, digest_of
from heldout_grader.authoring.master import HEADING, Master, MasterCell
from heldout_grader.authoring.master_run import Declaration, MasterRun, record_answers
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role

NUMBERED_HEADING = re.compile(r"^#+ (?:Exercise|Quiz) \d+: .* \([\d.]+ points?\)$", re.MULTILINE)
WRITTEN_STARTER = "*Double-click here and write your answer.*"
PROGRESS_PROSE = (
    "## How you stand\n\nThis is a summary of every exercise. Before you hand in, choose "
    "*Kernel → Restart Kernel and Run All Cells*, and save."
)


def setup_source(lesson: str, key_id: str, packed: str = "") -> str:
    extra = f', packed="{packed}"' if packed else ""
    return (
        "# Run this first: it connects the lesson to its checker.\n"
        "from heldout_grader.student import check, hint, progress, solution, start\n\n"
        f'start("{lesson}", key="{key_id}"{extra})'
    )


def _starter(declaration: Declaration, solution: str) -> str:
    name = declaration.exercise.name
    if declaration.starter:
        return declaration.starter
    for node in tree_of(solution).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            docstring = ast.get_docstring(node) and ast.get_source_segment(solution, node.body[0])
            body = [docstring, "return ..."] if docstring else ["return ..."]
            return "\n    ".join([f"def {name}({ast.unparse(node.args)}):", *body])
    return declaration.exercise.rule.starter.format(name=name)


def _numbered(prompt: str, exercise: Exercise, counts: Counter[str]) -> str:
    def heading(match: re.Match[str]) -> str:
        level, word, title = match.groups()
        counts[word] += 1
        points = f"{exercise.points:g} point{'' if exercise.points == 1 else 's'}"
        return f"{level} {word} {counts[word]}: {title} ({points})"

    return HEADING.sub(heading, prompt)


def _cells(master: Master, master_run: MasterRun, key_id: str) -> Iterator[LessonCell]:
    counts: Counter[str] = Counter()
    connected = not master_run.declarations
    for cell in master.cells:
        name = cell.exercise
        if not connected and cell.role in {Role.WORKED, Role.SEED, Role.PROMPT}:
            connected = True
            yield LessonCell("heldout-setup", Role.SETUP, setup_source(master.name, key_id))
        if cell.role in {Role.PROSE, Role.WORKED}:
            digest = digest_of(cell.source)
            counts[digest] += 1
            changes = master_run.changes.get(cell, [])
            yield LessonCell(f"{digest}-{counts[digest]}", cell.role, cell.source, changes=changes)
        elif cell.role == Role.SEED:
            yield LessonCell("heldout-seed", Role.SEED, cell.source)
        elif cell.role == Role.PROMPT:
            prompt = _numbered(cell.source, master_run.declarations[name].exercise, counts)
            yield LessonCell(f"{name}-prompt", Role.PROMPT, prompt, name)
        elif cell.role == Role.MODEL:
            yield LessonCell(name, Role.WRITTEN, WRITTEN_STARTER, name)
        elif cell.role == Role.SOLUTION:
            starter = _starter(master_run.declarations[name], cell.source)
            changes = master_run.changes.get(cell, [])
            yield LessonCell(f"{name}-answer", Role.ANSWER, starter, name, changes)
            yield LessonCell(name, Role.CHECK, f'check("{name}")', name)
    if master_run.declarations:
        yield LessonCell("heldout-summary", Role.PROSE, PROGRESS_PROSE)
        yield LessonCell("heldout-progress", Role.PROGRESS, "progress()")


def derive_key(master: Master, master_run: MasterRun) -> Key:
    key_id = master.key_id()
    return Key(
        master.name,
        key_id,
        master.title,
        [declaration.exercise for declaration in master_run.declarations.values()],
        list(_cells(master, master_run, key_id)),
        master.students_files(master_run.private_files),
        master.originals() if master_run.declarations else {},
    )


def personal_key(master: Master, key: Key, seed: int, workers: Workers) -> Key:
    """`key` as it would be if the master's `SEED` were `seed`."""
    seeded = master.with_seed(seed)
    seeded = replace(seeded, cells=[MasterCell(Role.WORKED, key.preamble, 0), *seeded.cells])
    changes = {cell.source: cell.changes for cell in key.cells if cell.role == Role.WORKED}
    declarations = record_answers(seeded, changes, workers).declarations
    key = key.with_source(Role.SEED, lambda _: seeded.cell(Role.SEED, "").source)
    return replace(key, exercises=[d.exercise for d in declarations.values()])
