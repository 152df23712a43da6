"""What a student calls in a notebook, and what it shows."""

from heldout_grader.student.checking import check, hint, personal_seed, progress, solution, start
from heldout_grader.student.questions import question, sign_in

__all__ = ["check", "hint", "personal_seed", "progress", "question", "sign_in", "solution", "start"]
