"""How verdicts, hints and solutions look in a notebook, and as plain text."""

import re
from html import escape
from typing import Any

from heldout_grader.answers.key import Exercise
from heldout_grader.student.saved import RECORD

# Text keeps the theme's colour over a faint tint, so it reads on light and dark alike.
LOOKS = {
    "right": ("✓", "Right", "#009E73"),
    "blank": ("○", "Not attempted", "#8C8C8C"),
    "mistake": ("✗", "Not yet", "#D55E00"),
    "wrong": ("✗", "Not yet", "#D55E00"),
    "failed": ("✗", "Its cell failed", "#D55E00"),
    "unrun": ("○", "Not run yet", "#E69F00"),
    "changed": ("!", "Changed since its check", "#E69F00"),
    "unmarked": ("●", "Ready to hand in", "#3D8FD1"),
    "hint": ("→", "Hint", "#3D8FD1"),
    "error": ("→", "What this means", "#3D8FD1"),
    "broken": ("!", "Could not check", "#E69F00"),
}


def message_html(message: str) -> str:
    """A message as HTML in which only the code between backticks is marked up."""
    style = "background:#8882;color:inherit;padding:0 .25em;border-radius:3px"
    return re.sub(r"`([^`]+)`", rf'<code style="{style}">\1</code>', escape(message, quote=False))


def show_box(text: str, body: str, colour: str, record: dict[str, Any] | None = None) -> None:
    from IPython.display import display

    style = f"border-left:5px solid {colour};background:{colour}22;padding:.6em .9em;margin:.2em 0"
    # The classes stop a pair of dollar amounts from being typeset as mathematics.
    html = f'<div class="heldout tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'
    metadata = {RECORD: record} if record else {}
    display({"text/plain": text, "text/html": html}, raw=True, metadata=metadata)


def show_notice(
    status: str,
    message: str,
    heading: str = "",
    below: str = "",
    record: dict[str, Any] | None = None,
) -> None:
    """`below` is HTML, for an editor that shows it."""
    symbol, usual_heading, colour = LOOKS[status]
    lead = f"{symbol} {heading or usual_heading}."
    body = f"<strong>{lead}</strong> {message_html(message)}{below}"
    show_box(f"{lead} {message}", body, colour, record)


def _fold(title: str, body: str, opened: bool = False) -> str:
    return (
        f'<details{" open" * opened} style="margin-top:.4em">'
        f'<summary style="cursor:pointer;display:list-item">{title}</summary>{body}</details>'
    )


def offer_of_solution(exercise: Exercise) -> str:
    call = f'`solution("{exercise.name}")`'
    return f"Still stuck? Run {call} in a new cell." if exercise.solution else ""


def hint_ladder(exercise: Exercise, tried: bool) -> str:
    """The hints, each opening to show the next, and after a try the way to the solution."""
    offer = offer_of_solution(exercise) if tried else ""
    ladder = offer and f'<div style="margin-top:.4em">{message_html(offer)}</div>'
    for number, text in reversed(list(enumerate(exercise.hints, start=1))):
        ladder = _fold(f"Hint {number} of {len(exercise.hints)}", message_html(text) + ladder)
    return ladder


def target_figure(exercise: Exercise, opened: bool) -> str:
    source = f"data:image/png;base64,{escape(exercise.target)}"
    image = f'<img src="{source}" alt="The figure to aim for" style="max-width:100%">'
    return _fold("The figure to aim for", image, opened) if exercise.target else ""


def original_cell(source: str) -> str:
    return _fold("That cell, as the lesson has it", f"<pre>{escape(source)}</pre>")


def show_solution(exercise: Exercise, record: dict[str, Any]) -> None:
    from IPython.display import display

    markdown = plain = exercise.solution
    if exercise.rule.by_hand:
        points = "".join(f"<li>{message_html(point)}</li>" for point in exercise.rubric)
        message = (
            "Compare yours with the one below. Your own words earn the marks, if they do this:"
        )
        show_notice("hint", message, "A model answer", f"<ul>{points}</ul>", record)
        plain = "".join(f"- {point}\n" for point in exercise.rubric) + plain
    else:
        carry_on = "To carry on, type this into your answer cell, run it and check it."
        message = f"{exercise.how or exercise.why} {carry_on}".strip()
        show_notice("hint", message, "A worked solution", record=record)
        markdown = f"````python\n{markdown}\n````"
    display({"text/plain": plain, "text/markdown": markdown}, raw=True)


def plain_markdown(source: str) -> str:
    """A notebook needs two backslashes before a dollar sign, and other markdown one."""
    return source.replace("\\\\$", "\\$")
