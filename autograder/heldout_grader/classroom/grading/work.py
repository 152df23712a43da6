"""A student's work, laid out in the lesson's order: as HTML, and as a notebook for formgrader."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from heldout_grader.answers.key import Key, LessonCell
from heldout_grader.authoring.derive import NUMBERED_HEADING
from heldout_grader.authoring.notebooks import (
    MARKDOWN_ROLES,
    Notebook,
    cell_metadata,
    make_cell,
    make_notebook,
    notebook_output,
    question_output,
)
from heldout_grader.classroom.grading import markup
from heldout_grader.classroom.store.records import Record
from heldout_grader.marking.verdicts import Marked
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Output
from heldout_grader.submission.images import LABEL

ELSEWHERE = ""


@dataclass(frozen=True)
class Piece:
    """A cell of the student's own. It `replaces` the lesson's cell, or else comes after it."""

    source: str
    code: bool
    outputs: list[Output] = field(default_factory=list)
    replaces: bool = False
    images: list[str] = field(default_factory=list)


Work = Mapping[str, list[Piece]]


def _added(source: str, original: str) -> str:
    """What the student wrote in a cell. One reworded since is kept too: it may be their words."""
    if original in source:
        return source.replace(original, "")
    source, original = (NUMBERED_HEADING.sub("", text) for text in (source, original))
    for paragraph in original.split("\n\n"):
        source = source.replace(paragraph, "", 1)
    return source


def arrange(marked: Marked, key: Key, images: Mapping[str, str]) -> Work:
    """The student's own cells, by the id of the lesson's cell that they are, or follow."""
    unplaced = dict(images)

    def prose(text: str, replaces: bool = False) -> Piece:
        shown = [unplaced.pop(label) for label in LABEL.findall(text) if label in unplaced]
        return Piece(text, False, replaces=replaces, images=shown)

    work = defaultdict(list)
    place = key.cells[0].id
    for cell, outputs in zip(marked.cells, marked.outputs, strict=True):
        place = cell.lesson.id if cell.lesson else place
        if cell.is_students_code and cell.source.strip():
            shown = [markup.clean_output(output) for output in outputs]
            work[place].append(Piece(cell.source, True, shown, replaces=cell.lesson is not None))
        elif cell.role in {Role.TEXT, Role.PROSE, Role.PROMPT}:
            # Students sometimes answer inside the question.
            added = _added(cell.source, cell.lesson.source) if cell.lesson else cell.source
            if added.strip():
                work[place].append(prose(added))
    for name, text in marked.written.items():
        if text:
            work[name].insert(0, prose(text, replaces=True))
    return dict(work)


def pieces_of(work: Work, key: Key, exercise: str) -> list[Piece]:
    return [p for cell in key.cells if cell.exercise == exercise for p in work.get(cell.id, [])]


def _piece_html(piece: Piece) -> str:
    if not piece.code:
        text, images = markup.student_html(piece.source), markup.images_html(piece.images)
        return f'<div class="text">{text}{images}</div>'
    return "".join([markup.code_html(piece.source), *map(markup.output_html, piece.outputs)])


def work_html(work: Work, key: Key) -> dict[str, str]:
    """By exercise, with the cells that belong to none under `ELSEWHERE`."""
    names = [*(exercise.name for exercise in key.exercises), ELSEWHERE]
    return {name: "".join(map(_piece_html, pieces_of(work, key, name))) for name in names}


def _piece_cell(cell_id: str, piece: Piece, metadata: dict[str, Any]) -> dict[str, Any]:
    source = piece.source if piece.code else markup.student_markdown(piece.source, piece.images)
    cell = make_cell(cell_id, source, piece.code, metadata)
    if piece.code:
        cell["outputs"] = [notebook_output(output) for output in piece.outputs]
    return cell


def _lesson_cell(cell: LessonCell, key: Key, record: Record) -> dict[str, Any]:
    made = make_cell(
        cell.id, cell.source, cell.role not in MARKDOWN_ROLES, cell_metadata(cell, key)
    )
    if cell.role == Role.QUESTION and key.student:
        made["outputs"] = [question_output(key, cell.exercise)]
    if cell.role == Role.CHECK and (outcome := record.outcomes.get(cell.exercise)):
        stream = "stdout" if outcome.status == "right" else "stderr"
        made["outputs"] = [notebook_output(Output(stream, outcome.message))]
    return made


def autograded_notebook(work: Work, key: Key, record: Record) -> Notebook:
    """Every graded cell appears exactly once, with the lesson's metadata and not the student's."""
    cells = []
    if notes := [*record.concerns, *record.repairs, *record.notes]:
        cells.append(_piece_cell("heldout-notes", Piece("\n\n".join(notes), False), {}))
    for lesson in key.cells:
        pieces = list(work.get(lesson.id, []))
        if pieces and pieces[0].replaces:
            cells.append(_piece_cell(lesson.id, pieces.pop(0), cell_metadata(lesson, key)))
        else:
            cells.append(_lesson_cell(lesson, key, record))
        for piece in pieces:
            cells.append(_piece_cell(f"student-{len(cells)}", piece, {}))
    return make_notebook(cells)
