"""What the marking page shows, as plain data. All HTML in it has been cleaned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bs4 import BeautifulSoup

from heldout_grader.answers.judge import LOST
from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.desk.marks import Desk, mark_in
from heldout_grader.classroom.grading.markup import code_html, lesson_html
from heldout_grader.classroom.grading.outcomes import known_mistake
from heldout_grader.classroom.grading.rubrics import Item, rubric_of, worded_for
from heldout_grader.classroom.grading.rulings import Group, groups_of
from heldout_grader.classroom.grading.standings import one_for_each_work, standings_of
from heldout_grader.classroom.reports.questions import questions_of
from heldout_grader.classroom.store.hand_marks import Note
from heldout_grader.classroom.store.records import Record, load_work
from heldout_grader.student.notices import message_html

View = dict[str, Any]

MOST_EXAMPLES = 8


def overview(desk: Desk) -> View:
    standings = one_for_each_work(standings_of(desk.assignment)[0])
    dropped = desk.book.dropped()
    conflicts = Counter(name for name, _ in desk.book.notes(Note.CONFLICT))
    exercises = [
        {
            "name": exercise.name,
            "title": exercise.title,
            "written": exercise.rule.by_hand,
            "dropped": exercise.name in dropped,
            "conflicts": conflicts[exercise.name],
            "open": sum(
                exercise.name in s.unmarked
                if exercise.rule.by_hand
                else exercise.name in s.outcomes and s.outcomes[exercise.name].status in LOST
                for s in standings
            ),
        }
        for exercise in desk.assignment.key.exercises
    ]
    attention = [
        {
            "handle": desk.handle(s.work_id),
            "label": s.team or s.label,
            "html": message_html(" ".join(s.concerns)),
        }
        for s in standings
        if s.concerns
    ]
    return {"exercises": exercises, "attention": attention}


def _asked(desk: Desk, exercise: Exercise, record: Record, rubric: Sequence[Item] = ()) -> View:
    """In a problem set, each student has their own question and their own right answer."""
    key = desk.assignment.key.for_student(record.marked_id)
    own = key.by_name[exercise.name]
    model = (lesson_html if own.rule.by_hand else code_html)(own.solution)
    return {
        "question": questions_of(key)[own.name],
        "model": model,
        "items": [item.text for item in worded_for(own, exercise, list(rubric))],
    }


def _answer_html(desk: Desk, name: str, record: Record) -> str:
    work = load_work(desk.assignment, record.id)
    if work.get(name) or record.outcomes[name].status == "blank":
        return work.get(name) or '<p class="faint">Nothing was written.</p>'
    written = {exercise.name for exercise in desk.assignment.key.written}
    rest = "".join(html for place, html in work.items() if place not in written)
    found = "".join(map(str, BeautifulSoup(rest, "html.parser").select("div.text")))
    return f'<p class="faint">Nothing stands under the question. This is from elsewhere.</p>{found}'


def _written(desk: Desk, exercise: Exercise) -> View:
    name, book = exercise.name, desk.book
    with book.together():
        entries, rubric = book.entries(), rubric_of(exercise, book)
        ticks, conflicts = book.notes(Note.TICKS), book.notes(Note.CONFLICT)
    asked: dict[str, View] = {}
    answers = []
    for handle, record in sorted(desk.records.items()):
        if outcome := record.outcomes.get(name):
            entry = entries[record.id][name]
            variant = handle if desk.assignment.key.variants else ""
            asked[variant] = asked.get(variant) or _asked(desk, exercise, record, rubric)
            answers.append(
                {
                    "handle": handle,
                    "label": record.label,
                    "html": _answer_html(desk, name, record),
                    "answer": outcome.sketch,
                    "blank": outcome.status == "blank",
                    "changed": bool(entry.to_review) and entry.manual is not None,
                    "variant": variant,
                    "mark": asdict(mark_in(entry, ticks.get((name, record.id)), rubric, exercise)),
                    "conflicts": conflicts.get((name, record.id), []),
                }
            )
    return {"rubric": list(map(asdict, rubric)), "asked": asked, "answers": answers}


def _group(
    desk: Desk, exercise: Exercise, group: Group, rulings: dict[tuple[str, str], float]
) -> View:
    record, outcome = group.members[0]
    codes = Counter(member.code for _, member in group.members)
    shares = [rulings[exercise.name, s] for s in group.signs if (exercise.name, s) in rulings]
    return {
        "signs": sorted(group.signs),
        "message": message_html(known_mistake(exercise, outcome)),
        "labels": [member.label for member, _ in group.members],
        "examples": [[count, code_html(code)] for code, count in codes.most_common(MOST_EXAMPLES)],
        "more": max(len(codes) - MOST_EXAMPLES, 0),
        "points": round(max(shares) * exercise.points, 4) if shares else None,
        "asked": _asked(desk, exercise, record) if desk.assignment.key.variants else None,
    }


def question(desk: Desk, name: str) -> View:
    exercise = desk.exercise(name)
    view = {
        "name": name,
        "title": exercise.title,
        "points": exercise.points,
        "written": exercise.rule.by_hand,
        "dropped": name in desk.book.dropped(),
    }
    if exercise.rule.by_hand:
        return view | _written(desk, exercise)
    rulings = desk.book.notes(Note.RULING)
    groups = [
        _group(desk, exercise, g, rulings) for g in groups_of(exercise, desk.records.values())
    ]
    anyone = next(iter(desk.records.values()))
    return view | {"groups": groups, "asked": {"": _asked(desk, exercise, anyone)}}
