"""One student's notebook, solved."""

from heldout_grader.answers.key import tidy_id
from heldout_grader.authoring.notebooks import Notebook, question_output
from heldout_grader.classroom.release.handout import handout_notebook
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.errors import UserError
from heldout_grader.roles import Role


def solved_for(assignment: Assignment, student_id: str) -> Notebook:
    """The handout with the id and the solutions typed in, and the questions already shown."""
    if assignment.personal and not tidy_id(student_id):
        raise UserError(f"{assignment.name} differs from student to student. Give --student ID.")
    if any(mark in student_id for mark in '"\\\n'):
        raise UserError("An id holds no double quote, backslash or line break.")
    key = assignment.key.for_student(student_id)
    if not all(exercise.solution for exercise in key.exercises):
        raise UserError(f"This release of {key.lesson} holds no solutions. Release it again.")
    lesson_cells = {cell.id: cell for cell in key.cells}
    notebook = handout_notebook(assignment)
    for cell in notebook["cells"]:
        source, ours = "".join(cell["source"]), lesson_cells[cell["id"]]
        if ours.role == Role.SEED:
            source = source.replace('STUDENT_ID = ""', f'STUDENT_ID = "{student_id}"')
        elif ours.role in {Role.ANSWER, Role.WRITTEN}:
            source = key.by_name[ours.exercise].solution
        elif ours.role == Role.QUESTION:
            cell["outputs"] = [question_output(key, ours.exercise)]
        cell["source"] = source.splitlines(keepends=True)
    return notebook
