"""What is a student's own in an answer, and so would be surprising in a classmate's."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from heldout_grader.analysis.flow import tree_of
from heldout_grader.texts import digest

SHORTEST_STATEMENT = 30  # characters
RUN_OF_WORDS = 8
SHORTEST_COMMENT = 5  # words
MOST_TRAITS = 400
_COMMENT = re.compile(r"(?:^|\s)# *(.+)")


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _statements(source: str) -> Iterator[tuple[ast.AST, str]]:
    """Each simple statement, and its shape without its names and constants."""
    for node in ast.walk(tree_of(source)):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) and node.value:
            parts = (getattr(p, "attr", type(p).__name__) for p in ast.walk(node.value))
            if not isinstance(node.value, ast.Constant):
                yield node, " ".join(parts)


def _runs(text: str) -> Iterator[str]:
    words = _words(text)
    for start in range(len(words) - RUN_OF_WORDS + 1):
        yield " ".join(words[start : start + RUN_OF_WORDS])


@lru_cache(maxsize=8)
def _obvious(given: tuple[str, ...]) -> tuple[set[str], str]:
    shapes = {shape for source in given for _, shape in _statements(source)}
    return shapes, " ".join(_words(" ".join(given)))


def traits_of(code: Sequence[str], texts: Sequence[str], given: tuple[str, ...]) -> list[str]:
    """Digests, each after the letter s for a statement, c for a comment or t for a run of text.

    Nothing counts that is in the `given` cells and solutions, even under other names.
    """
    shapes, wording = _obvious(given)
    found = []
    for source in code:
        try:
            own = [ast.unparse(node) for node, shape in _statements(source) if shape not in shapes]
        except RecursionError:
            own = []
        found += [f"s{text}" for text in own if len(text) >= SHORTEST_STATEMENT]
        comments = (
            " ".join(w) for w in map(_words, _COMMENT.findall(source)) if w[SHORTEST_COMMENT - 1 :]
        )
        found += [f"c{comment}" for comment in comments if comment not in wording]
    found += [f"t{run}" for text in texts for run in _runs(text[:20_000]) if run not in wording]
    digests = (each[0] + digest(each, 10) for each in found)
    return list(dict.fromkeys(digests))[:MOST_TRAITS]
