"""A name, or a set of names."""

from collections.abc import Iterable, Sized
from typing import Any

from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.problems import Problem, wrong_type

MOST_WORDS = 2000


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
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


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    wanted = {_spelling(name) for name in reference["names"]}
    for name in answer["names"]:
        if _spelling(name) not in wanted:
            raise Problem("word", found=name)
    if wanted - {_spelling(name) for name in answer["names"]}:
        raise Problem("missing_word" if answer["names"] else "no_words")


KIND = Kind(capture, compare, few_values=True)
