"""The templates of the feedback page and the class report."""

from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from heldout_grader.classroom.grading.markup import code_html, lesson_html, student_html
from heldout_grader.student.notices import message_html

TEMPLATES = Environment(
    loader=PackageLoader("heldout_grader.classroom.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "message": lambda text: Markup(message_html(text)),
    "points": lambda value: "–" if value is None else f"{round(value, 2):g}",
    "markdown": lesson_html,
    # An assistant's comments come from a file, and are trusted no more than a student's text.
    "comment": student_html,
    "code": code_html,
}


def link_to(root: Path, path: Path) -> str:
    """From a page in the course's `grades` folder."""
    return f"../{quote(path.relative_to(root).as_posix())}"
