"""The marking page as one file. It can run its own script, and no other."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from markupsafe import Markup

from heldout_grader.classroom.desk.marks import Desk
from heldout_grader.classroom.reports.pages import TEMPLATES

STATIC = Path(__file__).with_name("static")
# In the order in which they build on each other.
SCRIPTS = ["saving.js", "written.js", "checked.js", "page.js"]


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def page_html(desk: Desk, share: dict[str, Any] | None = None) -> str:
    """With a `share`, it is an assistant's page, which holds its answers and needs no server."""
    script = "\n".join(map(_read, SCRIPTS))
    return TEMPLATES.from_string(_read("page.html")).render(
        title=desk.assignment.key.title,
        settings={"desk": desk.id, "lesson": desk.assignment.name, "share": share},
        script=Markup(script),
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=Markup(_read("page.css")),
    )
