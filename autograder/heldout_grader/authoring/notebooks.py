"""Write the student copy, with nbgrader's metadata, and the executed instructor's copy."""

import json
from collections.abc import Mapping
from typing import Any

from heldout_grader import course
from heldout_grader.answers.key import Key, LessonCell, digest_of
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.master_run import MasterRun
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Output

Notebook = dict[str, Any]

MARKDOWN_ROLES = {Role.PROSE, Role.PROMPT, Role.WRITTEN}


def make_cell(cell_id: str, source: str, code: bool, metadata: dict[str, Any]) -> dict[str, Any]:
    cell = {"id": cell_id, "metadata": metadata, "source": source.splitlines(keepends=True)}
    if code:
        return {**cell, "cell_type": "code", "execution_count": None, "outputs": []}
    return {**cell, "cell_type": "markdown"}


def notebook_output(output: Output) -> dict[str, Any]:
    if output.kind in {"stdout", "stderr"}:
        return {"output_type": "stream", "name": output.kind, "text": output.content}
    if output.kind == "error":
        name, _, value = output.content.partition(": ")
        lines = [output.content]
        return {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}
    mime = {"text": "text/plain", "html": "text/html", "png": "image/png"}[output.kind]
    return {"output_type": "display_data", "data": {mime: output.content}, "metadata": {}}


def make_notebook(cells: list[dict[str, Any]]) -> Notebook:
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def notebook_text(notebook: Notebook) -> str:
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def question_output(key: Key, exercise: str) -> dict[str, Any]:
    """What `question` would show the student whose key this is."""
    text = key.by_name[exercise].question
    return {"output_type": "display_data", "data": {"text/markdown": text}, "metadata": {}}


def cell_metadata(cell: LessonCell, key: Key) -> dict[str, Any]:
    """nbgrader's view of a cell. A check or written cell's `grade_id` is its exercise's name."""
    if cell.role not in {Role.SETUP, Role.ANSWER, Role.CHECK, Role.WRITTEN}:
        return {"deletable": False}
    locked = cell.role in {Role.SETUP, Role.CHECK}
    graded = cell.role in {Role.CHECK, Role.WRITTEN}
    nbgrader: dict[str, Any] = {
        "schema_version": 3,
        "grade_id": cell.id,
        "grade": graded,
        "solution": not locked,
        "locked": locked,
        "task": False,
    }
    if graded:
        nbgrader["points"] = key.by_name[cell.exercise].points
    metadata: dict[str, Any] = {"nbgrader": nbgrader, "deletable": False}
    if cell.role == Role.ANSWER:
        # Run All then goes on past an answer that raises, as grading does.
        metadata["tags"] = ["raises-exception"]
    return metadata | ({"editable": False} if locked else {})


def _onward_links(key: Key) -> str:
    """Only for a lesson of the course among its fellows: a copy that packs its key is alone."""
    names = [path.stem for path in course.masters()]
    if key.lesson not in names or any("packed=" in c.source for c in key.cells):
        return ""
    following = [f"**[Next lesson →]({name}.ipynb)**" for name in names if name > key.lesson]
    return " · ".join([*following[:1], f"[The course map]({course.WELCOME})"])


def student_notebook(key: Key, answers: Mapping[str, str] = {}) -> Notebook:
    """The student copy, untouched or with `answers` typed in by exercise name."""
    cells = []
    for cell in key.cells:
        typed = answers.get(cell.exercise) if cell.role in {Role.ANSWER, Role.WRITTEN} else None
        code = cell.role not in MARKDOWN_ROLES
        cells.append(make_cell(cell.id, typed or cell.source, code, cell_metadata(cell, key)))
    if links := _onward_links(key):
        cells.append(make_cell(f"{digest_of(links)}-1", links, False, {}))
    return make_notebook(cells)


def solved_notebook(master: Master, master_run: MasterRun) -> Notebook:
    """The instructor's copy: solutions with their outputs, rubrics and teaching notes."""
    cells = []
    for number, cell in enumerate(master.cells):
        source, code = cell.source, cell.is_code
        if cell.role == Role.AUTHOR:
            continue
        if cell.role == Role.MODEL:
            source = f"**Model answer.** {source}"
        if cell.role == Role.DECLARATION:
            heading, points = master_run.declarations[cell.exercise].marking_notes
            # Messages are plain text, in which a dollar sign is money.
            items = [f"- {point}".replace("$", r"\$") for point in points]
            source, code = "\n".join([f"**{heading}**\n", *items]), False
        cells.append(make_cell(f"cell-{number}", source, code, {}))
        if code:
            cells[-1]["outputs"] = [
                notebook_output(output) for output in master_run.outputs.get(cell, [])
            ]
    return make_notebook(cells)
