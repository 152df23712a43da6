"""The simulated class of `heldout demo`: typical mistakes, and typical damage to files."""

import json
import random
import shutil
from pathlib import Path

from heldout_grader.answers.key import Key
from heldout_grader.authoring.notebooks import Notebook
from heldout_grader.authoring.typed_answers import TypedAnswers, typed_answers_of
from heldout_grader.classroom.demo.simulated_students import simulated_answers, simulated_notebook
from heldout_grader.classroom.release.handout import handout
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.errors import UserError
from heldout_grader.files import write_text

CLASS_SIZE = 16
NOTICE = "SIMULATED.txt"


def prepare_folder(folder: Path) -> None:
    """Clears an earlier demo, and nothing else."""
    if (folder / NOTICE).is_file():
        for part in ("course", "submissions"):
            shutil.rmtree(folder / part, ignore_errors=True)
    elif folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} holds other files. Name an empty or new folder.")
    notice = "These students are simulated. `heldout demo` replaces course/ and submissions/.\n"
    write_text(folder / NOTICE, notice)


def _as_file(number: int, notebook: Notebook, lesson: str) -> tuple[str, str]:
    name, cells = f"{lesson}.ipynb", notebook["cells"]
    first_check = next(n for n, c in enumerate(cells) if "".join(c["source"]).startswith("check("))
    match number:
        case 3:
            name = f"{lesson} (1).ipynb"
        case 5:
            cells.insert(first_check, cells[first_check - 1])
        case 7:
            for position, cell in enumerate(cells):
                cell.update(metadata={}, id=f"cell-{position}")
        case 9:
            del cells[first_check]
        case 11:
            return name, json.dumps(notebook)[:5000]
        case 13:
            return f"{lesson}.html", "<!doctype html><title>A notebook, exported</title>"
    return name, json.dumps(notebook)


def _slip_in_an_earlier_answer(key: Key, typed: dict[str, TypedAnswers]) -> dict[str, str]:
    """Right code throughout, but for one answer that a later one builds on."""
    needed = [name for exercise in key.checked for name in exercise.needs if typed[name].mistakes]
    solutions = {name: answers.solution for name, answers in typed.items()}
    return solutions | {name: typed[name].mistakes[0] for name in needed[:1]}


def write_class(assignment: Assignment, folder: Path) -> Path:
    """Writes `folder`/submissions, and returns a roster that lists one student more."""
    key, variants = handout(assignment), typed_answers_of(assignment.master)
    numbers = [
        exercise.name
        for exercise in assignment.key.checked
        if "number" in (exercise.reference or {})
    ]
    chance = random.Random(1)
    for number in range(1, CLASS_SIZE):
        answers = simulated_answers(variants, chance.uniform(0.6, 1), chance)
        if number == 2:
            answers = _slip_in_an_earlier_answer(assignment.key, variants)
        if number % 4 == 0 and numbers:
            # A slip that the lesson's author did not foresee.
            last = numbers[-1]
            answers[last] = f"{variants[last].solution}\n{last} = {last} / 2"
        name, text = _as_file(number, simulated_notebook(key, answers, number), key.lesson)
        write_text(folder / "submissions" / f"student-{number:02}" / name, text)
    roster = folder / "roster.csv"
    write_text(roster, "".join(["ID\n", *(f"student-{n + 1:02}\n" for n in range(CLASS_SIZE))]))
    return roster
