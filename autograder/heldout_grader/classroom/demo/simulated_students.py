"""Simulated students, who type a master's own solutions, other right answers and mistakes."""

import random
from collections.abc import Mapping

from heldout_grader.answers.key import Key
from heldout_grader.authoring.notebooks import Notebook, make_cell, student_notebook
from heldout_grader.authoring.typed_answers import TypedAnswers

SKIPPING = 0.15


def simulated_answers(
    variants: Mapping[str, TypedAnswers], skill: float, chance: random.Random
) -> dict[str, str]:
    """`skill` is the chance of getting an exercise right. Earlier mistakes are the likelier."""
    answers = {}
    for name, known in variants.items():
        if chance.random() < skill:
            answers[name] = chance.choice([known.solution, known.solution, *known.also])
        elif known.mistakes and chance.random() > SKIPPING:
            weights = [0.4**rank for rank in range(len(known.mistakes))]
            answers[name] = chance.choices(known.mistakes, weights)[0]
    return answers


def simulated_notebook(key: Key, answers: Mapping[str, str], number: int) -> Notebook:
    """The student copy with `answers` typed in, and a cell that no other student has."""
    notebook = student_notebook(key, answers)
    for cell in notebook["cells"]:
        cell["source"] = [
            line.replace('STUDENT_ID = ""', f'STUDENT_ID = "student-{number:02}"')
            for line in cell["source"]
        ]
    own = f'print("Simulated student", {number})'
    notebook["cells"].append(make_cell("simulated", own, True, {}))
    return notebook
