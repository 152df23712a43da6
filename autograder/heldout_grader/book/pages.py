"""One lesson as a page of MyST Markdown, with the outputs of its executed cells."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.master import Master, MasterCell
from heldout_grader.authoring.recording import Recording, record_if_available
from heldout_grader.notices import message_html, plain_markdown
from heldout_grader.running.steps import Output
from heldout_grader.running.workers import Workers


@dataclass
class Page:
    text: str = ""
    images: dict[str, bytes] = field(default_factory=dict)


def _fenced(kind: str, body: str, length: int = 5) -> str:
    return f"{'`' * length}{kind}\n{body}\n{'`' * length}"


def _box(title: str, style: str, body: str) -> str:
    return _fenced(f"{{admonition}} {title}", f":class: {style}\n\n{body}", length=7)


def _html_list(items: list[str]) -> str:
    listed = "".join(f"<li>{message_html(item)}</li>" for item in items)
    return _fenced("{raw} html", f"<ul>{listed}</ul>")


class _Writer:
    def __init__(self, master: Master, recording: Recording, instructor: bool) -> None:
        self.master, self.recording, self.instructor = master, recording, instructor
        self.page = Page()
        student_cells = derive_key(master, recording).cells
        self.student_copy = {(cell.role, cell.exercise): cell.source for cell in student_cells}

    def _output(self, output: Output) -> str:
        if output.kind == "png":
            number = len(self.page.images) + 1
            name = f"{self.master.name}-{number}.png"
            self.page.images[name] = base64.b64decode(output.content)
            return f"![Figure {number}, drawn by the code above]({name})"
        body = output.content if output.kind == "html" else f"<pre>{escape(output.content)}</pre>"
        return _fenced("{raw} html", f'<div class="output">{body}</div>')

    def _executed(self, cell: MasterCell) -> str:
        outputs = map(self._output, self.recording.outputs.get(cell, []))
        return "\n\n".join([_fenced("python", cell.source), *outputs])

    def _blocks(self, cell: MasterCell) -> Iterator[str]:
        if cell.role == "prose":
            yield plain_markdown(cell.source)
        elif cell.role == "prompt":
            yield plain_markdown(self.student_copy["prompt", cell.exercise])
        elif cell.role in {"worked", "seed"}:
            yield self._executed(cell)
        elif self.instructor:
            yield from self._instructor_blocks(cell)
        elif cell.role == "solution":
            yield _box(
                "Your turn", "tip", _fenced("python", self.student_copy["answer", cell.exercise])
            )
            for number, hint in enumerate(
                self.recording.declarations[cell.exercise].exercise.hints
            ):
                folded = f"<summary>Hint {number + 1}</summary>{message_html(hint)}"
                yield _fenced("{raw} html", f'<details class="nudge">{folded}</details>')

    def _instructor_blocks(self, cell: MasterCell) -> Iterator[str]:
        if cell.role == "solution":
            yield _box("Solution", "tip", self._executed(cell))
        elif cell.role == "model":
            yield _box("Model answer", "tip", plain_markdown(cell.source))
        elif cell.role == "notes":
            yield plain_markdown(cell.source)
        elif cell.role == "declaration":
            heading, points = self.recording.declarations[cell.exercise].marking_notes
            if points:
                yield _box(heading, "caution", _html_list(points))

    def write(self) -> Page:
        blocks = (block for cell in self.master.cells for block in self._blocks(cell))
        self.page.text = "\n\n".join(blocks) + "\n"
        return self.page


def lesson_page(master: Master, workers: Workers, instructor: bool) -> Page:
    return _Writer(master, record_if_available(master, workers), instructor).write()
