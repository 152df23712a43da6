"""Small things done to text: its digest, and lists of names in a sentence."""

import hashlib
from collections.abc import Iterable, Sequence


def digest(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def first_few(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def printable(text: str) -> str:
    """File names and messages come from students, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
