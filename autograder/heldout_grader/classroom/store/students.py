"""Who a student is: safe ids, and matching two lists of students without guessing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from heldout_grader.errors import UserError
from heldout_grader.texts import digest

# Brackets are legal in a folder name, but nbgrader finds folders by globbing.
_UNSAFE = re.compile(r'[<>:"/\\|?*\[\]\x00-\x1f\x7f]|^[. ]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MAX_ID_BYTES = 80
# Any other kind of identifier is a number that means something only inside one LMS.
PUBLIC_KINDS = ("username", "id", "email")
# These are drawn afresh for each assignment, and the same number may also be a team's.
_PASSING_KINDS = ("moodle", "canvas_anonymous")


@dataclass(frozen=True)
class Student:
    """`identifiers` maps a kind to a value: `id`, `username`, `email`, or an LMS's own number."""

    id: str
    name: str
    identifiers: Mapping[str, str]

    @property
    def label(self) -> str:
        return self.id if self.name in ("", self.id) else f"{self.name} ({self.id})"

    def for_the_term(self) -> "Student":
        lasting = {k: v for k, v in self.identifiers.items() if k not in _PASSING_KINDS}
        return Student(self.id, self.name, lasting)


@dataclass(frozen=True, kw_only=True)
class Author(Student):
    """Whoever handed work in. `source` is the download in which they first appeared.

    It is a team if the download itself names its `members`.
    """

    source: str = field(default="", repr=False)
    members: tuple[Student, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Matching:
    """Positions in the two lists given to `match`."""

    pairs: dict[int, int]
    ambiguous: dict[int, list[int]]
    notes: list[str]


def safe_ids(keys: Iterable[str]) -> dict[str, str]:
    """A folder name for each key: the key itself wherever every OS allows and tells it apart."""
    ids = {key: key if _is_safe(key) else _with_digest(key) for key in keys}
    uses = Counter(map(fold, ids.values()))
    return {key: id if uses[fold(id)] == 1 else _with_digest(key) for key, id in ids.items()}


def fold(text: str) -> str:
    """The text as a disk that ignores case and accents' encoding sees it."""
    return unicodedata.normalize("NFC", text.upper().casefold())


def squash(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def with_free_ids(students: Sequence[Student], taken: Iterable[str]) -> list[Student]:
    """Each under an id that is a folder's name, and is nobody else's."""
    uses = Counter(map(fold, taken))
    keys = []
    for student in students:
        uses[fold(student.id)] += 1
        count = uses[fold(student.id)]
        keys.append(student.id if count == 1 else f"{student.id} ({count})")
    ids = safe_ids(keys)
    return [replace(student, id=ids[key]) for student, key in zip(students, keys, strict=True)]


def match(ours: Sequence[Student], theirs: Sequence[Student]) -> Matching:
    """Pairs students by identifier and then by name, only where one fits one."""
    result = Matching({}, {}, [])
    for keys, fits, note in (
        (_identifier_keys, _identifiers_agree, None),
        (_unpadded_keys, _compatible, "Matched although leading zeros differ"),
        (name_keys, _could_share_a_name, "Matched by name, for want of a shared identifier"),
    ):
        paired = _pair(ours, theirs, keys, fits, result)
        if note and paired:
            result.notes.append(f"{note}: {', '.join(ours[i].label for i in paired)}.")
    return result


def find_student(typed: str, students: Sequence[Student]) -> Student:
    """The one student whom an instructor means by an id, an identifier or a name."""
    for student in students:
        if student.id == typed:
            return student
    found = match([Student(typed, typed, {"id": typed})], students)
    if found.pairs:
        return students[found.pairs[0]]
    if found.ambiguous:
        choices = " or ".join(students[j].label for j in found.ambiguous[0])
        raise UserError(f"{typed!r} could be {choices}. Use the id.")
    raise UserError(f"No student is called {typed!r}. Use an id from the table of grades.")


def _is_safe(key: str) -> bool:
    return 0 < len(key.encode()) <= _MAX_ID_BYTES and not (
        _UNSAFE.search(key) or _WINDOWS_DEVICE.match(key)
    )


def _with_digest(key: str) -> str:
    stem = _UNSAFE.sub("_", key).replace(".", "_").encode()[: _MAX_ID_BYTES - 9]
    return f"{stem.decode(errors='ignore')}_{digest(key, 8)}"


def _pair(
    ours: Sequence[Student],
    theirs: Sequence[Student],
    keys: Callable[[Student], set[str]],
    fits: Callable[[Student, Student], bool],
    result: Matching,
) -> list[int]:
    """Adds one round's pairs. Students who are already paired still count as rivals."""
    index = defaultdict(set)
    for j, student in enumerate(theirs):
        for key in keys(student):
            index[key].add(j)
    options = [
        sorted({j for key in keys(student) for j in index[key] if fits(student, theirs[j])})
        for student in ours
    ]
    claims = Counter(j for found in options for j in found)
    taken, paired = set(result.pairs.values()), []
    for i, found in enumerate(options):
        if not found or i in result.pairs or i in result.ambiguous:
            continue
        if len(found) == 1 and claims[found[0]] == 1 and found[0] not in taken:
            result.pairs[i] = found[0]
            paired.append(i)
        else:
            result.ambiguous[i] = found
    return paired


def _public_keys(student: Student) -> set[str]:
    values = {fold(value) for kind, value in student.identifiers.items() if kind in PUBLIC_KINDS}
    return values | {value.partition("@")[0] for value in values}


def _identifier_keys(student: Student) -> set[str]:
    return _public_keys(student) | set(map(fold, student.identifiers.values()))


def _unpadded_keys(student: Student) -> set[str]:
    return {key.lstrip("0") for key in _public_keys(student) if key.isdecimal()}


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", fold(name))
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))


def name_keys(student: Student) -> set[str]:
    """Each rotation of the words, run together: Canvas writes Ada Example as `exampleada`."""
    words = _words(student.name)
    keys = {"".join(words[i:] + words[:i]) for i in range(min(len(words), 10))}
    return {key for key in keys if not key.isdecimal()}


def names_differ(a: Student, b: Student) -> bool:
    """Both are named, and neither name is the other, or the other with a word left out."""
    if not (name_keys(a) and name_keys(b)) or name_keys(a) & name_keys(b):
        return False
    fewer, more = sorted((set(_words(a.name)), set(_words(b.name))), key=len)
    return len(fewer) < 2 or not fewer <= more


def _shared_kinds_agree(a: Student, b: Student) -> list[bool]:
    return [
        fold(value) == fold(b.identifiers[kind])
        and not (kind in _PASSING_KINDS and names_differ(a, b))
        for kind, value in a.identifiers.items()
        if kind != "id" and kind in b.identifiers
    ]


def _compatible(a: Student, b: Student) -> bool:
    agreements = _shared_kinds_agree(a, b)
    return not agreements or any(agreements)


def _could_share_a_name(a: Student, b: Student) -> bool:
    """Two different student numbers make namesakes, not one student."""
    numbered = all(re.search(r"\d", student.identifiers.get("id", "")) for student in (a, b))
    return _compatible(a, b) and not numbered


def _identifiers_agree(a: Student, b: Student) -> bool:
    if agreements := _shared_kinds_agree(a, b):
        return any(agreements)
    if _public_keys(a) & _public_keys(b):
        return True
    # An LMS's number can equal someone else's student number, so names must not disagree.
    names = name_keys(a), name_keys(b)
    return not all(names) or bool(names[0] & names[1])
