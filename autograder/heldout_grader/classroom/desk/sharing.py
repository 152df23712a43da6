"""Shares of the written answers for assistants, and the marks that they send back."""

import json
import secrets
from collections import Counter
from pathlib import Path

from heldout_grader.classroom.desk import views
from heldout_grader.classroom.desk.marks import Desk, Mark
from heldout_grader.classroom.desk.page import page_html
from heldout_grader.classroom.grading.standings import counted_key
from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE, write_text

LARGEST_FILE = 20 * MEGABYTE


def _is_open(answer: views.View) -> bool:
    mark = Mark(**answer["mark"])
    return answer["changed"] or not (answer["blank"] or mark.items or mark.points is not None)


def write_shares(desk: Desk, count: int) -> list[Path]:
    """Deal the answers that wait for a mark into `count` pages, which name no student."""
    questions = [views.question(desk, e.name) for e in counted_key(desk.assignment).written]
    waiting = [[{**a, "label": ""} for a in q["answers"] if _is_open(a)] for q in questions]
    if not any(waiting):
        raise UserError("No written answer is waiting for a mark.")
    paths = []
    for number in range(count):
        dealt = [
            {
                **question,
                "answers": own,
                "asked": {a["variant"]: question["asked"][a["variant"]] for a in own},
            }
            for question, answers in zip(questions, waiting, strict=True)
            if (own := answers[number::count])
        ]
        if dealt:
            label = f"{desk.assignment.name}-share-{number + 1}"
            share = {"id": secrets.token_hex(8), "label": label, "questions": dealt}
            paths.append(desk.assignment.table.with_name(f"{label}.html"))
            write_text(paths[-1], page_html(desk, share))
    return paths


def merge(desk: Desk, data: bytes, name: str) -> str:
    """Enter all of an assistant's marks, or none. A mark that disagrees becomes a conflict."""
    if len(data) > LARGEST_FILE:
        raise UserError(
            f"{name} is over {LARGEST_FILE // MEGABYTE} MB, so it is not a file of marks."
        )
    try:
        sent = json.loads(data)
        if sent["desk"] != desk.id:
            raise UserError(f"{name} holds marks for another lesson or course: {sent['lesson']}.")
        with desk.book.together():
            entered = Counter(desk.mark(**mark, by=name) for mark in sent["marks"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UserError(f"{name} is not a file from an assistant's “Save marks” button.") from None
    return f"{name}: {entered[True]} marks entered, {entered[False]} in conflict."
