"""Derive the key, with the cells of the student copy, from a master and its recording."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from heldout_grader.answers.key import Exercise, Key, LessonCell, digest_of
from heldout_grader.authoring.master import HEADING, Master
from heldout_grader.authoring.recording import Declaration, Recording, record_answers
from heldout_grader.running.flow import parse
from heldout_grader.running.workers import Workers

WRITTEN_STARTER = "*Double-click here and write your answer.*"
PROGRESS_PROSE = (
    "## How you stand\n\nThis is a summary of every exercise. Before you hand in, choose "
    "*Kernel → Restart Kernel and Run All Cells*, and save."
)


def setup_source(lesson: str, key_id: str, packed: str = "") -> str:
    extra = f', packed="{packed}"' if packed else ""
    return (
        "# Run this first: it connects the lesson to its checker.\n"
        "from heldout_grader.student import check, hint, progress, start\n\n"
        f'start("{lesson}", key="{key_id}"{extra})'
    )


def _starter(declaration: Declaration, solution: str) -> str:
    name = declaration.exercise.name
    if declaration.starter:
        return declaration.starter
    if declaration.exercise.kind == "choice":
        return f'{name} = "..."'
    for node in (parse(solution) or ast.Module([], [])).body:
        if isinstance(node, ast.FunctionDef) and node.name == name:
            docstring = ast.get_docstring(node) and ast.get_source_segment(solution, node.body[0])
            body = [docstring, "return ..."] if docstring else ["return ..."]
            return "\n    ".join([f"def {name}({ast.unparse(node.args)}):", *body])
    return f"{name} = ..."


def _numbered(prompt: str, exercise: Exercise, counts: Counter[str]) -> str:
    def heading(match: re.Match[str]) -> str:
        level, word, title = match.groups()
        counts[word] += 1
        points = f"{exercise.points:g} point{'' if exercise.points == 1 else 's'}"
        return f"{level} {word} {counts[word]}: {title} ({points})"

    return HEADING.sub(heading, prompt)


def _cells(master: Master, recording: Recording, key_id: str) -> Iterator[LessonCell]:
    counts: Counter[str] = Counter()
    connected = not recording.declarations
    for cell in master.cells:
        name = cell.exercise
        if not connected and cell.role in {"worked", "seed", "prompt"}:
            connected = True
            yield LessonCell("heldout-setup", "setup", setup_source(master.name, key_id))
        if cell.role in {"prose", "worked"}:
            digest = digest_of(cell.source)
            counts[digest] += 1
            changes = recording.changes.get(cell, [])
            yield LessonCell(f"{digest}-{counts[digest]}", cell.role, cell.source, changes=changes)
        elif cell.role == "seed":
            yield LessonCell("heldout-seed", "seed", cell.source)
        elif cell.role == "prompt":
            prompt = _numbered(cell.source, recording.declarations[name].exercise, counts)
            yield LessonCell(f"{name}-prompt", "prompt", prompt, name)
        elif cell.role == "model":
            yield LessonCell(name, "written", WRITTEN_STARTER, name)
        elif cell.role == "solution":
            starter = _starter(recording.declarations[name], cell.source)
            yield LessonCell(f"{name}-answer", "answer", starter, name)
            yield LessonCell(name, "check", f'check("{name}")', name)
    if recording.declarations:
        yield LessonCell("heldout-summary", "prose", PROGRESS_PROSE)
        yield LessonCell("heldout-progress", "progress", "progress()")


def derive_key(master: Master, recording: Recording) -> Key:
    key_id = master.key_id()
    return Key(
        master.name,
        key_id,
        master.title,
        [declaration.exercise for declaration in recording.declarations.values()],
        list(_cells(master, recording, key_id)),
        master.students_files(recording.private_files),
        master.originals() if recording.declarations else {},
    )


def personal_key(master: Master, key: Key, seed: int, workers: Workers) -> Key:
    """`key` as it would be if the master's `SEED` were `seed`."""
    seeded = master.with_seed(seed)
    changes = {cell.source: cell.changes for cell in key.cells if cell.role == "worked"}
    declarations = record_answers(seeded, changes, workers).declarations
    key = key.with_source("seed", lambda _: seeded.cell("seed", "").source)
    return replace(key, exercises=[d.exercise for d in declarations.values()])
