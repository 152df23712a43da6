"""One lesson as a page of MyST Markdown, with the outputs of its executed cells."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from heldout_grader import course
from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.master import Master, MasterCell
from heldout_grader.authoring.master_run import MasterRun, record_if_available
from heldout_grader.book import downloads
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Output
from heldout_grader.student.notices import message_html, plain_markdown


@dataclass
class Page:
    """`key` is what the lesson's notebook carries, if the book offers one."""

    text: str = ""
    images: dict[str, bytes] = field(default_factory=dict)
    key: Key | None = None


def _fenced(kind: str, body: str, length: int = 5) -> str:
    return f"{'`' * length}{kind}\n{body}\n{'`' * length}"


def _box(title: str, style: str, body: str) -> str:
    return _fenced(f"{{admonition}} {title}", f":class: {style}\n\n{body}", length=7)


def _html_list(items: list[str]) -> str:
    listed = "".join(f"<li>{message_html(item)}</li>" for item in items)
    return _fenced("{raw} html", f"<ul>{listed}</ul>")


class _Writer:
    def __init__(
        self, master: Master, master_run: MasterRun, instructor: bool, practice: bool
    ) -> None:
        self.master, self.master_run, self.instructor = master, master_run, instructor
        key = derive_key(master, master_run)
        self.page = Page(key=(key if practice else key.without_answers()) if key.checked else None)
        self.student_copy = {(cell.role, cell.exercise): cell.source for cell in key.cells}

    def _output(self, output: Output) -> str:
        if output.kind == "png":
            number = len(self.page.images) + 1
            name = f"{self.master.name}-{number}.png"
            self.page.images[name] = base64.b64decode(output.content)
            return f"![Figure {number}, drawn by the code above]({name})"
        body = output.content if output.kind == "html" else f"<pre>{escape(output.content)}</pre>"
        return _fenced("{raw} html", f'<div class="output">{body}</div>')

    def _executed(self, cell: MasterCell) -> str:
        outputs = map(self._output, self.master_run.outputs.get(cell, []))
        return "\n\n".join([_fenced("python", cell.source), *outputs])

    def _blocks(self, cell: MasterCell) -> Iterator[str]:
        if cell.role == Role.PROSE:
            yield plain_markdown(cell.source)
        elif cell.role == Role.PROMPT:
            yield plain_markdown(self.student_copy[Role.PROMPT, cell.exercise])
        elif cell.role in {Role.WORKED, Role.SEED}:
            yield self._executed(cell)
        elif self.instructor:
            yield from self._instructor_blocks(cell)
        elif cell.role == Role.SOLUTION:
            yield _box(
                "Your turn", "tip", _fenced("python", self.student_copy[Role.ANSWER, cell.exercise])
            )
            for number, hint in enumerate(
                self.master_run.declarations[cell.exercise].exercise.hints
            ):
                folded = f"<summary>Hint {number + 1}</summary>{message_html(hint)}"
                yield _fenced("{raw} html", f'<details class="nudge">{folded}</details>')

    def _instructor_blocks(self, cell: MasterCell) -> Iterator[str]:
        if cell.role == Role.SOLUTION:
            exercise = self.master_run.declarations[cell.exercise].exercise
            said = _fenced("{raw} html", f"<p>{message_html(f'{exercise.how} {exercise.why}')}</p>")
            yield _box("Solution", "tip", f"{self._executed(cell)}\n\n{said}")
        elif cell.role == Role.MODEL:
            yield _box("Model answer", "tip", plain_markdown(cell.source))
        elif cell.role == Role.NOTES:
            if not cell.source.startswith("#"):
                yield "## Teaching notes"
            yield plain_markdown(cell.source)
        elif cell.role == Role.DECLARATION:
            heading, points = self.master_run.declarations[cell.exercise].marking_notes
            if points:
                yield _box(heading, "caution", _html_list(points))

    def write(self) -> Page:
        blocks = [block for cell in self.master.cells for block in self._blocks(cell)]
        if self.page.key:
            blocks.insert(1, _fenced("{raw} html", downloads.links(self.page.key)))
        self.page.text = "\n\n".join(blocks) + "\n"
        return self.page


def lesson_page(master: Master, workers: Workers, instructor: bool, practice: bool | None) -> Page:
    """Unless `practice` says otherwise, only the course's public lessons carry their answers."""
    if practice is None:
        practice = instructor or master.path in course.masters()
    return _Writer(master, record_if_available(master, workers), instructor, practice).write()
