"""Choices, and answers that are a name or a set of names."""

from collections.abc import Iterable, Sized
from typing import Any

from heldout_grader.answers.key import Plain
from heldout_grader.answers.problems import Problem, wrong_type

MOST_WORDS = 2000


def capture_choice(value: Any, probe: Plain) -> Plain:
    if isinstance(value, list | tuple | set) and len(value) == 1:
        (value,) = value
    if not isinstance(value, str):
        raise wrong_type('one letter in quotes, such as `"a"`', value)
    return {"choice": value.strip(" ().\n").lower()[:20]}


def require_option(answer: Plain, rules: Plain) -> None:
    if answer["choice"] not in rules["options"]:
        raise Problem("option", options=", ".join(rules["options"]))


def compare_choice(answer: Plain, reference: Plain, rules: Plain) -> None:
    require_option(answer, rules)
    if answer["choice"] != reference["choice"]:
        raise Problem("word", found=answer["choice"])


def capture_names(value: Any, probe: Plain) -> Plain:
    items = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
    if not isinstance(items, Sized):
        raise wrong_type("a name in quotes, or a list of names", value)
    if len(items) > MOST_WORDS:
        raise Problem("too_large", limit=MOST_WORDS)
    for item in items:
        if not isinstance(item, str):
            raise Problem("not_a_name", found=repr(item)[:40])
    return {"names": sorted({item.strip() for item in items})}


def _spelling(name: str) -> str:
    """Case, spacing and the order of an interaction's factors make no difference."""
    return ":".join(sorted(name.casefold().replace(" ", "").split(":")))


def compare_names(answer: Plain, reference: Plain, rules: Plain) -> None:
    wanted = {_spelling(name) for name in reference["names"]}
    for name in answer["names"]:
        if _spelling(name) not in wanted:
            raise Problem("word", found=name)
    if wanted - {_spelling(name) for name in answer["names"]}:
        raise Problem("missing_word" if answer["names"] else "no_words")
