"""What a problem set's notebook calls, to show each student their own questions."""

from heldout_grader.errors import UserError
from heldout_grader.student.checking import _exercise, _in_batch, _without_traceback, started
from heldout_grader.student.notices import show_notice


def sign_in(student_id: object) -> None:
    """Choose this student's questions. Case and surrounding spaces make no difference."""
    if _in_batch():
        return
    with _without_traceback("No questions yet"):
        session = started()
        session.key = session.key.for_student(student_id)
        if session.key.awaits_id:
            raise UserError("Type your student id between the quotes, then run all cells again.")
        message = (
            f"The questions below are those of `{session.key.student}`. Check that this is your "
            "id, since any other gives other questions. If you change it, run all cells again."
        )
        show_notice("hint", message, heading="Ready")


def question(name: str) -> None:
    """Show your own version of an exercise."""
    from IPython.display import display

    if _in_batch():
        return
    with _without_traceback("No question yet"):
        text = _exercise(name, "question").question
        display({"text/plain": text, "text/markdown": text}, raw=True)
