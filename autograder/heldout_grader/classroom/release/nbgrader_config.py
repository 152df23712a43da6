"""The course folder's nbgrader_config.py."""

import re
from collections.abc import Iterator
from pathlib import Path

from heldout_grader.errors import UserError
from heldout_grader.files import write_text

HOOKS = "heldout_grader.classroom.nbgrader_hooks"
CONFIG = """\
from pathlib import Path

from {hooks} import configure

c = get_config()
here = Path(__file__).resolve().parent
c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = "{course_id}"
# Only you can reach this exchange. On a JupyterHub, name a shared folder instead.
c.Exchange.root = str(here / "heldout" / "exchange")
configure(c)
"""
_MOVED = re.compile(r"^\s*c\.CourseDirectory\.(db_url|directory_structure|\w+_directory)\b", re.M)


def write_config(root: Path, course_id: str) -> Iterator[str]:
    path = root / "nbgrader_config.py"
    if not path.exists():
        write_text(path, CONFIG.format(hooks=HOOKS, course_id=course_id))
        return
    settings = path.read_text(encoding="utf-8", errors="replace")
    if moved := _MOVED.search(settings):
        raise UserError(
            f"{path} sets CourseDirectory.{moved[1]}, but Held Out writes to nbgrader's default "
            "places. Remove that line, or give --course another folder."
        )
    if HOOKS not in settings:
        yield (
            f"{path.name} is yours, and was left alone. So that nbgrader's generate_assignment "
            f"keeps the starter code, add: from {HOOKS} import configure; configure(c)"
        )
