"""How verdicts, hints and progress look in a notebook, and as plain text."""

import re
from html import escape

from heldout_grader.answers.judge import Verdict
from heldout_grader.answers.key import Exercise

# Text keeps the theme's colour over a faint tint, so it reads on light and dark alike.
LOOKS = {
    "right": ("✓", "Right", "#009E73"),
    "blank": ("○", "Not attempted", "#8C8C8C"),
    "mistake": ("✗", "Not yet", "#D55E00"),
    "wrong": ("✗", "Not yet", "#D55E00"),
    "unmarked": ("●", "Ready to hand in", "#3D8FD1"),
    "hint": ("→", "Hint", "#3D8FD1"),
    "broken": ("!", "Could not check", "#E69F00"),
}


def message_html(message: str) -> str:
    """A message as HTML in which only the code between backticks is marked up."""
    style = "background:#8882;color:inherit;padding:0 .25em;border-radius:3px"
    return re.sub(r"`([^`]+)`", rf'<code style="{style}">\1</code>', escape(message, quote=False))


def _show(text: str, body: str, colour: str) -> None:
    from IPython.display import display

    style = f"border-left:5px solid {colour};background:{colour}22;padding:.6em .9em;margin:.2em 0"
    # The classes stop a pair of dollar amounts from being typeset as mathematics.
    html = f'<div class="heldout tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
    display({"text/plain": text, "text/html": html}, raw=True)


def show_notice(status: str, message: str, heading: str = "") -> None:
    symbol, usual_heading, colour = LOOKS[status]
    lead = f"{symbol} {heading or usual_heading}."
    _show(f"{lead} {message}", f"<strong>{lead}</strong> {message_html(message)}", colour)


def show_progress(rows: list[tuple[Exercise, Verdict]], written: list[Exercise]) -> None:
    if all(exercise.reference is None for exercise, _ in rows):
        done = sum(verdict.status == "unmarked" for _, verdict in rows)
        summary = f"{done} of {len(rows)} answers have the right form."
    else:
        done = sum(verdict.status == "right" for _, verdict in rows)
        score = sum(verdict.score for _, verdict in rows)
        total = sum(exercise.points for exercise, _ in rows)
        summary = f"{done} of {len(rows)} exercises right: {score:g} of {total:g} points."
    lines = [(*LOOKS[verdict.status][:2], exercise) for exercise, verdict in rows]
    lines += [("✎", "Read by your instructor", exercise) for exercise in written]
    text = "\n".join(f"{symbol} {e.title} ({e.name}): {state}" for symbol, state, e in lines)
    items = "".join(
        f"<div>{symbol} {message_html(f'{e.title} (`{e.name}`)')}: {state.lower()}</div>"
        for symbol, state, e in lines
    )
    bar = f'<progress value="{done}" max="{len(rows)}" style="display:block;width:20em"></progress>'
    colour = LOOKS["right" if done == len(rows) else "hint"][2]
    _show(f"{summary}\n{text}", f"<strong>{summary}</strong>{bar}{items}", colour)


def plain_markdown(source: str) -> str:
    """A notebook needs two backslashes before a dollar sign, and other markdown one."""
    return source.replace("\\\\$", "\\$")
