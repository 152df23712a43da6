"""The IPython extension that `heldout lab` loads into every kernel.

After a restart a `check` can then say what has happened, where it would raise a `NameError`.
"""

import builtins
from typing import Any

from heldout_grader import student
from heldout_grader.student.checking import watch


def load_ipython_extension(shell: Any) -> None:
    vars(builtins).update({name: getattr(student, name) for name in student.__all__})
    watch(shell)
