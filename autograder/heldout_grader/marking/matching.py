"""Map a submitted notebook back onto its lesson, whatever was moved, copied or stripped."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cached_property

from heldout_grader.analysis.flow import bound_by, flow_of, parse
from heldout_grader.answers.key import Key, LessonCell, is_as_released
from heldout_grader.roles import Role
from heldout_grader.submission.cells import SubmittedCell
from heldout_grader.submission.reading import Submitted, Unrelated

CHECK = re.compile(r"""^[ \t]*check\(\s*["'](\w+)["']\s*\)""", re.MULTILINE)
UP_TO_CHECK = re.compile(r"""(?s).*?^check\(["']\w+["']\)[ \t]*\n|.+""", re.MULTILINE)
OUR_LINE = re.compile(
    r"""(\#.*|(check|hint|solution|question|progress)\((["']\w+["'])?\)|sign_in\(STUDENT_ID\)
    |start\(["'][\w-]+["'],\ key=[^()]*\)
    |from\ heldout_grader\.student\ import\ [\w,\ ]+)?""",
    re.VERBOSE,
)
COLAB_BLOCK = re.compile(
    r"^try:\n    import heldout_grader\nexcept ModuleNotFoundError:.*(?:\n    .*)*", re.MULTILINE
)
BLANK_LINE = re.compile(r"""^(\w+) *= *(?:\.\.\.|"\.\.\.") *(?:#.*)?$""", re.MULTILINE)
SEED_LINE = re.compile(r"^(STUDENT_ID|SEED)\s*=.*$", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """A cell as it will be run or shown.

    `role` is that of the `lesson` cell which it still is, or else CODE or TEXT for the student's
    own, or OURS for one that need not run. An edited worked cell is CODE; an answer cell stays
    ANSWER. The parts of one submitted cell share its `number`.
    """

    role: Role
    source: str
    lesson: LessonCell | None = None
    number: int = 0

    @property
    def exercise(self) -> str:
        return self.lesson.exercise if self.lesson else ""

    @property
    def is_students_code(self) -> bool:
        return self.role in {Role.ANSWER, Role.CODE}

    @property
    def is_run(self) -> bool:
        return self.is_students_code or self.role in {Role.WORKED, Role.SEED}

    @property
    def checks(self) -> list[str]:
        return CHECK.findall(self.source) if self.role == Role.CHECK or self.is_run else []

    @cached_property
    def without_answer(self) -> str:
        if self.role != Role.ANSWER or not (tree := parse(self.source)):
            return self.source
        return "\n".join(ast.unparse(s) for s in tree.body if self.exercise not in bound_by(s))


def _squeezed(text: str) -> str:
    return "".join(text.split())


class _Matcher:
    def __init__(self, key: Key) -> None:
        self.by_id = {cell.id: cell for cell in key.cells}
        self._texts = [cell for cell in key.cells if cell.role in {Role.PROSE, Role.PROMPT}]
        self.by_text = {_squeezed(cell.source): cell for cell in self._texts}
        self.by_shape: dict[tuple[str, ...], LessonCell] = {}
        for cell in key.cells:
            if cell.role == Role.WORKED:
                # Two cells with the same code may differ in what they change.
                twin = self.by_shape.get(shape := flow_of(cell.source).shape, cell)
                self.by_shape[shape] = replace(cell, changes=sorted({*twin.changes, *cell.changes}))
        self.seed = self.by_id.get("heldout-seed")
        self._most_parts = len(key.cells)

    @cached_property
    def _whole_text(self) -> str:
        longest_first = sorted((cell.source for cell in self._texts), key=len, reverse=True)
        return f"(?m)^({'|'.join(map(re.escape, longest_first))})$"

    def split(self, cell: SubmittedCell) -> list[SubmittedCell]:
        """Merged markdown cells apart again, and code cut where it goes on after an answer."""
        if cell.code:
            parts = UP_TO_CHECK.findall(cell.source) or [cell.source]
            first, *rest = parts
            cuttable = 0 < len(rest) <= self._most_parts and all(map(parse, parts))
            if not cuttable or _is_ours(cell.source):
                return [cell]
            later = (SubmittedCell(part, code=True) for part in rest if part.strip())
            return [replace(cell, source=first), *later]
        if cell.ids or not self._texts or _squeezed(cell.source) in self.by_text:
            return [cell]
        parts = re.split(self._whole_text, cell.source, maxsplit=self._most_parts)
        return [SubmittedCell(part.strip(), code=False) for part in parts if part.strip()]

    def match(self, cell: SubmittedCell) -> Cell:
        named = next((self.by_id[name] for name in cell.ids if name in self.by_id), None)
        role = named.role if named else ""
        if role == Role.WRITTEN:
            return Cell(Role.WRITTEN, cell.source, named)
        if not cell.code and not (role == Role.ANSWER and parse(cell.source)):
            lesson = self.by_text.get(_squeezed(cell.source))
            lesson = lesson or (named if role in {Role.PROSE, Role.PROMPT} else None)
            if lesson:
                return Cell(lesson.role, cell.source, lesson)
            untouched = any(is_as_released(name, cell.source) for name in cell.ids)
            return Cell(Role.OURS if untouched else Role.TEXT, cell.source)
        if role == Role.ANSWER:
            return Cell(Role.ANSWER, cell.source, named)
        if worked := self.by_shape.get(flow_of(cell.source).shape):
            return Cell(Role.WORKED, cell.source, worked)
        if self.seed and SEED_LINE.search(cell.source) and _is_ours(SEED_LINE.sub("", cell.source)):
            return Cell(Role.SEED, cell.source, self.seed)
        if flow_of(cell.source).shape and _is_ours(cell.source):
            checked = self.by_id.get("".join(CHECK.findall(cell.source)[:1]))
            ours = checked or (named if role == Role.QUESTION else None)
            return Cell(
                Role.CHECK if checked else ours.role if ours else Role.OURS, cell.source, ours
            )
        return Cell(Role.CODE, cell.source, named if role == Role.WORKED else None)


def _is_ours(source: str) -> bool:
    """Whether a cell holds only calls of the checker, which do nothing during grading."""
    lines = COLAB_BLOCK.sub("", source).split("\n")
    return all(OUR_LINE.fullmatch(line.strip()) for line in lines)


def _adopt_answers(cells: list[Cell], key: Key) -> None:
    """Where ids are lost, the answer cell is the first of the student's that assigns the name."""
    found = {cell.exercise for cell in cells if cell.role == Role.ANSWER}
    for lesson in key.cells:
        if lesson.role == Role.ANSWER and lesson.exercise not in found:
            for index, cell in enumerate(cells):
                if cell.role == Role.CODE and lesson.exercise in flow_of(cell.source).binds:
                    cells[index] = Cell(Role.ANSWER, cell.source, lesson)
                    break


def _disarm_starters(cells: list[Cell], key: Key) -> None:
    """Starter code must not wipe out an answer that was given above it."""
    starters = {flow_of(c.source).shape: c.exercise for c in key.cells if c.role == Role.ANSWER}
    answered: set[str] = set()
    for index, cell in enumerate(cells):
        if not cell.is_students_code:
            continue
        flow = flow_of(cell.source)
        if starters.get(flow.shape) in answered:
            cells[index] = Cell(Role.OURS, cell.source)
        elif flow.shape not in starters and not flow.opaque:
            blanks = {line[0]: line[1] for line in BLANK_LINE.finditer(cell.source)}
            kept = [line for line in cell.source.split("\n") if blanks.get(line) not in answered]
            cells[index] = replace(cell, source="\n".join(kept))
            answered |= flow.binds.difference(blanks.values()).intersection(starters.values())


def _adopt_written(cells: list[Cell], key: Key) -> None:
    """Text that follows a written question, up to the lesson's next cell, answers it."""
    questions = {cell.exercise: cell for cell in key.cells if cell.role == Role.WRITTEN}
    current = None
    for index, cell in enumerate(cells):
        if cell.role in {Role.PROMPT, Role.WRITTEN}:
            current = questions.get(cell.exercise)
        elif cell.role == Role.TEXT and current:
            cells[index] = Cell(Role.WRITTEN, cell.source, current)
        elif cell.lesson:
            current = None


def match_cells(submitted: Submitted, key: Key) -> list[Cell]:
    if submitted.built_with and submitted.built_with[0] != key.lesson:
        raise Unrelated(f"This is the notebook of {submitted.built_with[0]}, not of {key.lesson}.")
    matcher = _Matcher(key)
    parts = [(n, part) for n, cell in submitted.numbered() for part in matcher.split(cell)]
    cells = [matcher.match(part) for _, part in parts]
    _disarm_starters(cells, key)
    _adopt_answers(cells, key)
    _adopt_written(cells, key)
    cells = [replace(cell, number=n) for cell, (n, _) in zip(cells, parts, strict=True)]
    if not any(cell.role in {Role.ANSWER, Role.WRITTEN} for cell in cells):
        raise Unrelated(f"This notebook holds none of the exercises of {key.lesson}.")
    return cells
