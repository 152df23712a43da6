"""Chooses which of a student's files counts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from heldout_grader.classroom.grading.work import Work
from heldout_grader.classroom.intake.collecting import Candidate, Submission
from heldout_grader.classroom.store.records import Record
from heldout_grader.submission.reading import Unreadable, Unrelated

MOST_COMPARED = 5
SEVERAL_PEOPLE = (
    "If these are different students' files, name each `{student}.ipynb`, in one folder."
)

Assessed = tuple[Record, Work]
Assess = Callable[[Candidate], Assessed]


def _answered(record: Record) -> set[str]:
    return {name for name, outcome in record.outcomes.items() if outcome.status != "blank"}


def _has_own_essay(other: Record, chosen: Record) -> bool:
    return any(
        outcome.status == "written" and outcome != chosen.outcomes[name]
        for name, outcome in other.outcomes.items()
    )


def _is_draft_of(draft: Record, final: Record) -> bool:
    """Whether `draft` plainly came first, or makes no difference."""
    if _has_own_essay(draft, final):
        return False
    if _answered(draft) == _answered(final):
        return draft.scores == final.scores
    return _answered(draft) < _answered(final)


def _instead_of(other: Record, chosen: Record) -> str:
    essay = " and has a written answer of its own" if _has_own_essay(other, chosen) else ""
    return (
        f"{chosen.file} was marked, and not {other.file}, which would score "
        f"{other.automatic_score:g}{essay}."
    )


def _best(assessed: list[Assessed], lesson: str) -> Assessed:
    """File names do not say which is the draft. The best counts; a doubt needs attention."""
    record, work = max(
        assessed, key=lambda pair: (pair[0].automatic_score, len(_answered(pair[0])))
    )
    notes, concerns = list(record.notes), list(record.concerns)
    others = [other for other, _ in assessed if other is not record]
    for other in others:
        (notes if _is_draft_of(other, record) else concerns).append(_instead_of(other, record))
    begun = [each.file for each, _ in assessed if _answered(each)]
    # One student seldom has two notebooks under names of their own.
    renamed = [name for name in begun if lesson.lower() not in name.rpartition("/")[2].lower()]
    if len(begun) > 2 or len(renamed) > 1 or concerns != record.concerns:
        concerns.append(SEVERAL_PEOPLE)
    return replace(record, notes=notes, concerns=concerns), work


def _fuller_earlier(chosen: Record, earlier: list[Candidate], assess: Assess) -> Iterator[str]:
    """The latest counts, but one that lacks answers given before may have come by mistake."""
    if len(_answered(chosen)) < len(chosen.outcomes):
        for candidate in earlier[:MOST_COMPARED]:
            with suppress(Unreadable):
                other, _ = assess(candidate)
                if len(_answered(other)) > len(_answered(chosen)):
                    yield f"The later file has fewer answers. {_instead_of(other, chosen)}"


def choose(unread: Record, submission: Submission, lesson: str, assess: Assess) -> Assessed:
    """The best file in the latest attempt that holds this lesson, and why none before would do."""
    refused: list[tuple[Candidate, Unreadable]] = []
    assessed: dict[str, Assessed] = {}
    superseded, untried = [], []
    attempt = None
    for candidate in submission.candidates:
        if assessed and candidate.kind == "other":
            continue
        if assessed and (candidate.timestamp != attempt or candidate.original in assessed):
            superseded.append(candidate)
        elif len(assessed) == MOST_COMPARED:
            untried = [f"Only {MOST_COMPARED} files were compared, and not {candidate.name}."]
        else:
            try:
                assessed[candidate.original], attempt = assess(candidate), candidate.timestamp
            except Unreadable as cause:
                refused += [] if assessed else [(candidate, cause)]
    refusals = [submission.problem] if submission.problem else []
    refusals += [
        str(cause)
        for candidate, cause in refused
        # Scratch work and other lessons often come along with the right notebook.
        if not (assessed and isinstance(cause, Unrelated) and candidate.timestamp == attempt)
    ]
    if not assessed:
        return replace(unread, concerns=refusals[:5]), {}
    record, work = _best(list(assessed.values()), lesson)
    instead = [*refusals[:5], f"{record.file} was marked instead."] if refusals else []
    fuller = islice(_fuller_earlier(record, superseded, assess), 1)
    return replace(record, concerns=[*instead, *record.concerns, *fuller, *untried]), work
