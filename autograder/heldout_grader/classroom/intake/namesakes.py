"""Tells a student who hands in again from a namesake in another download."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from heldout_grader.classroom.store.students import Author, Student, fold, match, safe_ids
from heldout_grader.errors import UserError

# A student number or an address is one person's, wherever it turns up.
_UNIQUE = re.compile(r"\d{4}|@")


@dataclass
class Register:
    """The `earlier` authors of a lesson and its `roster`. With `same`, there are no namesakes."""

    earlier: Sequence[Author] = ()
    roster: Sequence[Student] = ()
    same: bool = False
    notes: list[str] = field(default_factory=list)
    # Ids that were taken for namesakes, and that `same` shows were not.
    merged: list[str] = field(default_factory=list)
    _given: set[str] = field(default_factory=set)

    def ids(self, names: Collection[str], source: Path) -> dict[str, str]:
        """An id for each name that a plain download's files go by."""
        usual, origin = safe_ids(names), str(source)
        bearers = defaultdict(list)
        for author in self.earlier:
            bearers[author.identifiers.get("id", author.id)].append(author)
        # It is the same class again if it shares most of its names with an earlier download.
        sizes = Counter(author.source for author in self.earlier)
        shared = Counter(author.source for name in names for author in bearers[name])
        again = {origin} | {s for s, n in shared.items() if n > min(sizes[s], len(names)) / 2}
        is_replaced = shared[origin] < min(sizes[origin], len(names)) / 2
        order = sorted(names)
        listed = match([Student(n, n, {"id": n}) for n in order], self.roster).pairs
        # One section's roster cannot say that a name is unique in the class.
        if len(match(self.earlier, self.roster).pairs) * 2 <= len(self.earlier) or self._given:
            listed = {}
        unique = {n for i, n in enumerate(order) if i in listed or _UNIQUE.search(n)}
        taken = {fold(author.id) for author in self.earlier} | self._given
        ids = {}
        for name in order:
            known = [a for a in bearers[name] if a.source in again]
            apart = _with_section(name, source.stem)
            if self.same or name in unique:
                ids[name] = usual[name]
                self.merged += [a.id for a in known if self.same and a.id == apart]
            elif is_replaced and any(author.source == origin for author in known):
                raise UserError(
                    f"{source.name} now holds mostly other students than when it was graded, and "
                    f"again one called {name}. If it is another section, give it a name of its "
                    "own. If that is the same student, add --same-students."
                )
            elif known := [a for a in known if fold(a.id) not in self._given]:
                ids[name] = _one_of(known, apart, source)
            elif fold(usual[name]) in self._given or bearers[name]:
                numbered = (_with_section(name, f"{source.stem} {n}") for n in count(2))
                ids[name] = apart
                while fold(ids[name]) in taken:
                    ids[name] = next(numbered)
                self.notes.append(
                    f"{name} in {source.name} is taken for a namesake, and is called {ids[name]}. "
                    "If it is the same student, grade it again with --same-students."
                )
            else:
                ids[name] = usual[name]
        self._given.update(map(fold, ids.values()))
        return ids


def _with_section(name: str, section: str) -> str:
    return safe_ids([key := f"{name} ({section})"])[key]


def _one_of(known: list[Author], apart: str, source: Path) -> str:
    known = [a for a in known if a.id == apart or a.source == str(source)] or known
    if known[1:]:
        raise UserError(
            f"{source.name} has a file that could be from {' or '.join(a.id for a in known)}. "
            "Put it in its section's folder, and grade that."
        )
    return known[0].id
