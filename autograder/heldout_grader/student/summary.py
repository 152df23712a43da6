"""What `progress()` shows."""

from html import escape
from urllib.parse import quote

from heldout_grader.answers.judge import Verdict
from heldout_grader.answers.key import Exercise
from heldout_grader.student.notices import LOOKS, message_html, show_box
from heldout_grader.student.saved import Saved
from heldout_grader.student.session import CHANGED, DONE, FAILED, RUN_ALL, UNRUN, Session

NOTES = {
    FAILED: "An error stopped the cell for {names}. Marking runs on past it, but gives it nothing.",
    UNRUN: "Python was restarted, and has not run your answers for {names} since. They are safe: "
    f"{RUN_ALL}.",
    CHANGED: "Since its check, {names} has been given another value. To see what marking will "
    f"find, {RUN_ALL}.",
}


def _headline(rows: list[tuple[Exercise, Verdict]], done: int) -> str:
    if all(exercise.reference is None for exercise, _ in rows):
        return f"{done} of {len(rows)} answers have the right form."
    score = sum(verdict.score for _, verdict in rows)
    total = sum(exercise.points for exercise, _ in rows)
    return f"{done} of {len(rows)} exercises right: {score:g} of {total:g} points."


def _written_state(session: Session, exercise: Exercise, saved: Saved | None) -> tuple[str, str]:
    if saved and not saved.has_answer(session.homes[exercise.name], session.key):
        return "○", "not written yet"
    state = "written" if saved else "to be answered in words"
    if exercise.solution and exercise.name not in session.opened:
        return "✎", f'{state}. Compare it with `solution("{exercise.name}")`'
    return "✎", f"{state}, for your instructor to read"


def _notes(session: Session, rows: list[tuple[Exercise, Verdict]]) -> list[str]:
    notes = []
    for status, note in NOTES.items():
        if names := [
            f"`{exercise.name}`" for exercise, verdict in rows if verdict.status == status
        ]:
            notes.append(note.format(names=", ".join(names)))
    if not notes and session.runs and not any(run.made for run in session.runs):
        notes.append(f"Python has run none of the lesson since it was last started: {RUN_ALL}.")
    return notes


def show_progress(session: Session) -> None:
    saved = session.saved()
    rows = [(exercise, session.counted(exercise)) for exercise in session.key.checked]
    states = {e.name: (LOOKS[v.status][0], LOOKS[v.status][1].lower()) for e, v in rows}
    states |= {e.name: _written_state(session, e, saved) for e in session.key.written}
    done = sum(verdict.status in DONE for _, verdict in rows)
    headline, notes = _headline(rows, done), _notes(session, rows)
    text = [headline, *notes]
    html = [
        f"<strong>{headline}</strong>",
        f'<progress value="{done}" max="{len(rows)}" style="display:block;width:20em"></progress>',
        *(f'<div style="margin:.4em 0">{message_html(note)}</div>' for note in notes),
    ]
    for exercise in session.key.exercises:
        name, title = exercise.name, message_html(exercise.title)
        symbol, state = states[name]
        state += " (solution opened)" * (name in session.opened)
        if saved:
            address = f"{quote(saved.path.name)}#cell-id={name}-prompt"
            title = f'<a href="{escape(address)}">{title}</a>'
        text.append(f"{symbol} {exercise.title} ({name}): {state}")
        html.append(f"<div>{symbol} {title} {message_html(f'(`{name}`): {state}')}</div>")
    record = session.record({exercise.name: verdict.status for exercise, verdict in rows})
    colour = LOOKS["right" if done == len(rows) else "hint"][2]
    show_box("\n".join(text), "".join(html), colour, record)
