"""What was asked, as HTML."""

from functools import lru_cache

from markupsafe import Markup

from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import NUMBERED_HEADING
from heldout_grader.classroom.grading.markup import lesson_html
from heldout_grader.roles import Role

_rendered = lru_cache(maxsize=2048)(lesson_html)


def questions_of(key: Key) -> dict[str, Markup]:
    """By exercise. For a problem set, give the key of one student."""
    prompts = {
        c.exercise: NUMBERED_HEADING.split(c.source)[-1] for c in key.cells if c.role == Role.PROMPT
    }
    return {e.name: _rendered(e.question or prompts[e.name]) for e in key.exercises}
