"""What can be wrong with an answer. Problems are data; their wording is apart."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import isroutine

from heldout_grader.answers.wording import WORDING

LONGEST_DETAIL = 200


class Problem(Exception):
    """The first thing found wrong with an answer."""

    def __init__(self, code: str, /, **details: object) -> None:
        self.code = code
        self.details = {name: str(value)[:LONGEST_DETAIL] for name, value in details.items()}

    def sentence(self, name: str) -> str:
        subject = self.details.get("subject", f"`{name}`").replace("<name>", name)
        fields = defaultdict(str, {**self.details, "name": name, "subject": subject})
        return WORDING[self.code].format_map(fields)


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Say which part of an answer a problem concerns. `<name>` stands for the variable."""
    try:
        yield
    except Problem as problem:
        problem.details.setdefault("subject", subject)
        raise


def wrong_type(wanted: str, value: object) -> Problem:
    if isroutine(value):
        return Problem("uncalled")
    kind = "text" if isinstance(value, str) else f"of type `{type(value).__name__}`"
    return Problem("type", wanted=wanted, found=kind)


def not_finite(value: float) -> Problem:
    return Problem("infinite" if value == value else "not_a_number", found=value)


def too(found: float, wanted: float) -> str:
    return "many" if found > wanted else "few"


def describe_error(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"[:LONGEST_DETAIL]
