"""A written exercise's rubric: items that carry points."""

import re
from dataclasses import asdict, dataclass, replace

from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.store.hand_marks import HandMarks, Note

_POINTS = re.compile(r"\s*\((\d+(?:\.\d+)?) points?\)(\.?)$")


@dataclass(frozen=True)
class Item:
    id: str
    text: str
    points: float


def _as_authored(exercise: Exercise) -> list[Item]:
    """Items that name no points share what the others leave."""
    stated = [_POINTS.search(text) for text in exercise.rubric]
    left = exercise.points - sum(float(found[1]) for found in stated if found)
    each = round(max(left, 0) / max(stated.count(None), 1), 4)
    return [
        Item(str(number), _POINTS.sub(r"\2", text), float(found[1]) if found else each)
        for number, (text, found) in enumerate(zip(exercise.rubric, stated, strict=True), start=1)
    ]


def rubric_of(exercise: Exercise, book: HandMarks) -> list[Item]:
    kept = book.note(Note.RUBRIC, exercise.name)
    return _as_authored(exercise) if kept is None else [Item(**item) for item in kept]


def worded_for(own: Exercise, common: Exercise, rubric: list[Item]) -> list[Item]:
    """In a problem set, an item that was not rewritten speaks of the student's own question."""
    pairs = zip(_as_authored(common), _as_authored(own), strict=False)
    wording = {usual.text: theirs.text for usual, theirs in pairs}
    return [replace(item, text=wording.get(item.text, item.text)) for item in rubric]


def keep_rubric(exercise: Exercise, book: HandMarks, items: list[Item]) -> None:
    book.keep(Note.RUBRIC, exercise.name, "", list(map(asdict, items)))


def score_of(ticked: list[str], rubric: list[Item], exercise: Exercise) -> float:
    total = sum(item.points for item in rubric if item.id in ticked)
    return round(min(max(total, 0), exercise.points), 2)
