"""Recognises whose file is whose, from the way each LMS names its downloads."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from dateutil import parser

from heldout_grader.classroom.intake.archives import Entry

NBGRADER_TIMESTAMP, NBGRADER_SECRET = "timestamp.txt", "submission_secret.txt"
# Fewer differently named notebooks than this may be one student's drafts.
SMALLEST_SECTION = 4
OPENING_BYTES = 50_000

_WORK = re.compile(
    r"\.ipynb\.(json|txt)$|(\.ipynb)?\.(ipynb|py|zip|html?|pdf|docx?|rmd|r|rar|7z|tar(\.gz)?|tgz)$",
    re.I,
)
_BROWSER_COPY = re.compile(r" ?\(\d{1,2}\)$")
_CANVAS = re.compile(
    r"(?:(?P<early_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>[1-9]\d{0,19})_|(?:text|link)\.html$)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<participant>\d+)_assignsubmission_[a-z]+_?")
_BLACKBOARD = re.compile(r"(?P<prefix>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>.*)")
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?\d{3,4}[^-]*?)(?: - .*)?$"
)


@dataclass(frozen=True)
class Claim:
    """What a file's name says about it. `key` is the same for all of one student's files."""

    key: str
    name: str
    identifiers: dict[str, str]
    late: bool = False
    timestamp: datetime | None = None
    upload_order: int = 0
    feedback_name: str | None = None
    is_receipt: bool = False
    note: str | None = None


Claims = list[tuple[Entry, Claim | None]]


def recognise(entries: Sequence[Entry], lesson: str, source_name: str) -> tuple[str, Claims]:
    """The layout's name, and each file with its owner. Other lessons' folders are left out."""
    wrappers = {lesson.casefold(), "submissions", "submitted"}
    if not any(_is_named_after(lesson, _WORK.sub("", entry.parts[-1])) for entry in entries):
        wrappers.add(source_name.casefold())
    levels = [list(entries)]
    names = [source_name]
    outside: list[Claims] = [[]]
    while folder := _only_folder(levels[-1]):
        inside = [entry for entry in levels[-1] if entry.parts[0] == folder and entry.parts[1:]]
        beside = [entry for entry in levels[-1] if entry.parts[0] != folder or not entry.parts[1:]]
        outside.append(outside[-1] + [(entry, None) for entry in beside])
        levels.append([replace(entry, parts=entry.parts[1:]) for entry in inside])
        names.append(folder)
    for level, name, strays in zip(levels, names, outside, strict=True):
        if found := _lms(level) or _nbgrader(level, lesson, name):
            return found[0], found[1] + strays
    # A lone folder is a wrapper around the class, or else it is the only student.
    depth = len(levels) - 1
    if not _holds_a_class(levels[depth], lesson):
        depth = 0
        while depth + 1 < len(levels) and names[depth + 1].casefold() in wrappers:
            depth += 1
    layout, claims = _in_sections(levels[depth], lesson) or ("plain", _plain(levels[depth], lesson))
    return layout, claims + outside[depth]


def _is_work(entry: Entry) -> bool:
    if entry.parts[0] == "..":
        return False
    return len(entry.parts) > 1 or bool(entry.refusal or _WORK.search(entry.parts[0]))


def _only_folder(entries: Sequence[Entry]) -> str | None:
    tops = {(entry.parts[0], len(entry.parts) > 1) for entry in entries if _is_work(entry)}
    name, is_folder = tops.pop() if len(tops) == 1 else ("", False)
    return name if is_folder else None


def _keys(claims: Claims) -> set[str]:
    return {claim.key for _, claim in claims if claim}


def _owners(entries: Sequence[Entry], lesson: str) -> set[str]:
    """Who handed in a notebook, if this is a plain folder."""
    handed_in = [entry for entry in entries if ".ipynb" in entry.name.lower() or entry.is_zip]
    return _keys(_plain(handed_in, lesson))


def _holds_a_class(entries: Sequence[Entry], lesson: str) -> bool:
    owners = _owners(entries, lesson)
    people = {owner for owner in owners if not _is_named_after(lesson, owner)}
    # Beside the lesson's own notebook, a file or two is more likely one student's scratch work.
    return len(people) > (1 if people == owners else 2)


def _section(entries: Sequence[Entry], lesson: str) -> tuple[str, Claims] | None:
    """A folder's layout and claims, if several students' notebooks of the lesson are in it."""
    if len(_owners(entries, lesson)) < SMALLEST_SECTION:
        return None
    layout, claims = _lms(entries) or ("plain", _plain(entries, lesson))
    # A student's own folder may hold as many notebooks, but of other lessons.
    first_call = f'start(\\"{lesson}\\"'
    owners = {claim.key for e, claim in claims if claim and first_call in e.peek(OPENING_BYTES)}
    people = [owner for owner in owners if not _is_named_after(lesson, owner)]
    return (layout, claims) if len(people) >= SMALLEST_SECTION else None


def _in_sections(entries: Sequence[Entry], lesson: str) -> tuple[str, Claims] | None:
    """The layout and claims, if most of the class is in folders that each hold a section."""
    folders = defaultdict(list)
    for entry in entries:
        if _is_work(entry) and entry.parts[1:]:
            folders[entry.parts[0]].append(replace(entry, parts=entry.parts[1:]))
    found = {name: _section(files, lesson) for name, files in folders.items()}
    sections = {name: section for name, section in found.items() if section}
    loose = _plain([entry for entry in entries if entry.parts[0] not in sections], lesson)
    inside = [key for _, claims in sections.values() for key in _keys(claims)]
    others = _keys(loose)
    # Students' own folders repeat the same few names, and sections do not.
    if len(sections) < 2 or len(set(inside)) <= max(len(others), len(inside) / 2):
        return None
    seen = Counter(key.casefold() for key in [*inside, *others])
    for name, (layout, claims) in sections.items():
        for entry, claim in claims:
            if claim and layout == "plain" and seen[claim.key.casefold()] > 1:
                claim = replace(claim, key=f"{claim.key} ({name})")
            loose.append((entry, claim))
    return max(sections.values(), key=lambda section: len(section[1]))[0], loose


def _is_named_after(lesson: str, name: str) -> bool:
    # A longer number is a student's id, and no copy's.
    return bool(re.fullmatch(rf"{re.escape(lesson)}([\W_]|\d\d?(?!\d)|copy)*", name, re.I))


def _lms(entries: Sequence[Entry]) -> tuple[str, Claims] | None:
    readers: dict[str, Callable[[Sequence[Entry]], Claims]] = {
        "moodle": lambda entries: [(entry, _moodle(entry)) for entry in entries],
        "blackboard": _blackboard,
        "brightspace": lambda entries: [(entry, _brightspace(entry)) for entry in entries],
        "canvas": _canvas,
    }
    for layout, read in readers.items():
        claims = read(entries)
        owned = {entry.parts[0] for entry, claim in claims if claim}
        others = {entry.parts[0] for entry, claim in claims if not claim and _is_work(entry)}
        # Canvas's pattern is loose enough to fit a plain folder's file by chance.
        if owned and (layout != "canvas" or len(owned) >= len(others)):
            return layout, claims
    return None


def _canvas(entries: Sequence[Entry]) -> Claims:
    claims = [(entry, _canvas_claim(entry)) for entry in entries]
    people = {(claim.key, claim.name) for _, claim in claims if claim}
    # In `ada_2026_10_x` and `bo_2026_10_x`, 2026 is nobody's user id.
    if len(people) > len({key for key, _ in people}):
        return []
    # Nor is the 1 in `hw_1_101_ada` and `hw_1_102_bo`: Canvas's own ids are longer.
    shared = len(people) == 1 < len(entries) and all(len(key) < 3 for key, _ in people)
    return [] if shared else claims


def _canvas_claim(entry: Entry) -> Claim | None:
    found = _CANVAS.match(entry.parts[0])
    if not found:
        return None
    kind = "canvas" if found["user"] else "canvas_anonymous"
    user = found["user"] or found["anonymous"]
    return Claim(
        key=found["user"] or f"anon_{user}",
        name=found["name"] or "",
        identifiers={kind: user},
        late=bool(found["late"] or found["early_late"]),
        upload_order=int(found["attachment"] or 0),
        feedback_name=f"{found[0]}feedback.html" if found["attachment"] else None,
    )


def _moodle(entry: Entry) -> Claim | None:
    found = _MOODLE.match(entry.parts[0])
    if not found:
        return None
    in_folder = "/" if found[0] == entry.parts[0] else ""
    return Claim(
        key=found["participant"],
        name=found["name"],
        identifiers={"moodle": found["participant"]},
        feedback_name=f"{found[0]}{in_folder}feedback.html",
    )


def _blackboard(entries: Sequence[Entry]) -> Claims:
    matches = [(entry, _BLACKBOARD.match(entry.parts[0])) for entry in entries]
    names = {}
    for entry, found in matches:
        if found and found["file"] == ".txt":
            first_line = entry.peek().partition("\n")[0]
            if person := re.fullmatch(r"[^:]+: (.*) \(([^()]+)\)\s*", first_line[:300]):
                names[found["prefix"]] = person[1], person[2]
    # Both the assignment and a username may hold underscores; the assignment is what all share.
    prefixes = {found["prefix"] for _, found in matches if found}
    assignment = next(
        (p.removesuffix(user) for p, (_, user) in names.items() if p.endswith(f"_{user}")),
        _shared_start(prefixes),
    )
    claims: Claims = []
    for entry, found in matches:
        if not found:
            claims.append((entry, None))
            continue
        prefix = found["prefix"]
        username = prefix.removeprefix(assignment)
        claim = Claim(
            key=username,
            name=names.get(prefix, (username,))[0],
            identifiers={"username": username},
            is_receipt=found["file"] == ".txt",
        )
        clock = "{}-{}-{} {}:{}:{}".format(*found["time"].split("-"))
        claims.append((entry, _timed(claim, clock)))
    return claims


def _shared_start(prefixes: set[str]) -> str:
    first, last = min(prefixes, default=""), max(prefixes, default="")
    cuts = [first[: i + 1] for i, letter in enumerate(first[:-1]) if letter == "_"]
    return max((cut for cut in cuts if last.startswith(cut)), key=len, default="")


def _brightspace(entry: Entry) -> Claim | None:
    found = _BRIGHTSPACE.match(entry.parts[0])
    if not found:
        return None
    claim = Claim(
        key=found["user"],
        name=found["name"],
        identifiers={"brightspace": found["user"]},
        feedback_name=entry.parts[0][: found.end("time")]
        + ("/feedback.html" if entry.parts[1:] else " - feedback.html"),
    )
    return _timed(claim, re.sub(r"(\d\d?)(\d\d)(\D*)$", r"\1:\2\3", found["time"]))


def _timed(claim: Claim, clock: str) -> Claim:
    try:
        # Without a month's name or a leading year, day and month could be either way round.
        if re.match(r"\d{4}-|.*[A-Za-z]{3}", clock):
            return replace(claim, timestamp=parser.parse(clock, ignoretz=True))
    except (ValueError, OverflowError):
        pass
    return replace(claim, note=f"The time of submission, {clock!r}, could not be read.")


def _nbgrader(entries: Sequence[Entry], lesson: str, folder: str) -> tuple[str, Claims] | None:
    filed = [entry for entry in entries if len(entry.parts) > 2]
    if not any(
        entry.parts[2] == NBGRADER_TIMESTAMP or (folder == "submitted" and entry.parts[1] == lesson)
        for entry in filed
    ):
        return None
    claims: Claims = [(entry, None) for entry in entries if len(entry.parts) <= 2]
    for entry in filed:
        student, assignment, file = entry.parts[:3]
        if assignment.casefold() == lesson.casefold():
            is_receipt = file in (NBGRADER_TIMESTAMP, NBGRADER_SECRET)
            claims.append((entry, Claim(student, student, {"id": student}, is_receipt=is_receipt)))
    return "nbgrader", claims


def _plain(entries: Sequence[Entry], lesson: str) -> Claims:
    return [(entry, _plain_claim(entry, lesson) if _is_work(entry) else None) for entry in entries]


def _plain_claim(entry: Entry, lesson: str) -> Claim:
    student = entry.parts[0]
    if not entry.parts[1:]:
        student = _WORK.sub("", student) or student
        # Copies of `ada` are Ada's, but copies of the lesson's own name may be anyone's.
        if not _is_named_after(lesson, student):
            student = _BROWSER_COPY.sub("", student) or student
    return Claim(student, student, {"id": student})
