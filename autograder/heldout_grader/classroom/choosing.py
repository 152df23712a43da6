"""Chooses which of a student's files counts."""

from collections.abc import Callable
from dataclasses import replace

from heldout_grader.classroom.intake import Candidate, Submission
from heldout_grader.classroom.records import Record
from heldout_grader.classroom.work import Work
from heldout_grader.running.reading import Unreadable

MOST_COMPARED = 5

Assessed = tuple[Record, Work]


def _answered(record: Record) -> set[str]:
    return {name for name, outcome in record.outcomes.items() if outcome.status != "blank"}


def _is_draft_of(draft: Record, final: Record) -> bool:
    """Whether `draft` plainly came first, or makes no difference."""
    written = [name for name in _answered(draft) if draft.outcomes[name].status == "written"]
    if any(draft.outcomes[name] != final.outcomes[name] for name in written):
        return False
    if _answered(draft) == _answered(final):
        return draft.scores == final.scores
    return _answered(draft) < _answered(final)


def _best(assessed: list[Assessed]) -> Assessed:
    """File names do not say which is the draft. The best counts; a doubt needs attention."""
    record, work = max(
        assessed, key=lambda pair: (pair[0].automatic_score, len(_answered(pair[0])))
    )
    notes, concerns = list(record.notes), list(record.concerns)
    for other, _ in assessed:
        if other is not record:
            (notes if _is_draft_of(other, record) else concerns).append(
                f"{record.file} was marked, and not {other.file}, which would score "
                f"{other.automatic_score:g}."
            )
    return replace(record, notes=notes, concerns=concerns), work


def choose(
    unread: Record, submission: Submission, assess: Callable[[Candidate], Assessed]
) -> Assessed:
    """The best file in the latest attempt that holds this lesson, and why none before would do."""
    refusals = [submission.problem] if submission.problem else []
    passed_over = []
    assessed: dict[str, Assessed] = {}
    attempt = None
    for candidate in submission.candidates:
        rival = candidate.timestamp == attempt and candidate.kind != "other"
        if assessed and (not rival or candidate.original in assessed):
            continue
        if len(assessed) == MOST_COMPARED:
            passed_over = [f"Only {MOST_COMPARED} files were compared, and not {candidate.name}."]
            break
        try:
            assessed[candidate.original], attempt = assess(candidate), candidate.timestamp
        except Unreadable as cause:
            refusals += [] if assessed else [str(cause)]
    if not assessed:
        return replace(unread, concerns=refusals[:5]), {}
    record, work = _best(list(assessed.values()))
    instead = [*refusals[:5], f"{record.file} was marked instead."] if refusals else []
    return replace(record, concerns=[*instead, *record.concerns, *passed_over]), work
