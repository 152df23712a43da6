"""Turns whatever an instructor downloaded into one submission per student."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from heldout_grader.classroom.intake.archives import Entry, StudentZips, list_download
from heldout_grader.classroom.intake.claims import (
    NBGRADER_SECRET,
    NBGRADER_TIMESTAMP,
    Claim,
    Claims,
    keys_of,
)
from heldout_grader.classroom.intake.layouts import PLAIN, recognise
from heldout_grader.classroom.intake.namesakes import Register
from heldout_grader.classroom.lms.system import Download
from heldout_grader.classroom.store.students import Author, safe_ids
from heldout_grader.errors import UserError

MAX_CANDIDATES = 50
COPY_NUMBER = re.compile(r"(?: ?\((\d{1,2})\)|-(\d{1,2}))(?=\.)")

Kind = Literal["notebook", "script", "other"]
_KINDS: tuple[Kind, ...] = ("notebook", "script", "other")


@dataclass(frozen=True)
class Candidate:
    """A file that may be the student's work.

    `read` raises `UserError` for a damaged file. Call it from any thread of the collecting
    process. `timestamp` is that of this file's attempt, which is what a penalty must rest on.
    Copies of one file, such as `x.ipynb`, `x (2).ipynb` and `x.py`, have the same `original`.
    """

    name: str
    kind: Kind
    read: Callable[[], bytes]
    timestamp: datetime | None
    original: str


@dataclass(frozen=True)
class Submission(Author):
    """One student's files, best first. `problem` says why there is nothing to run, if refused.

    A `timestamp` without a zone is a wall-clock time in the course's own zone. `upload_order` is
    the LMS's number for the latest file, and `downloads` are those that the files are from.
    """

    candidates: tuple[Candidate, ...]
    feedback_name: str
    late: bool = False
    timestamp: datetime | None = None
    secret: str | None = None
    notes: tuple[str, ...] = ()
    problem: str | None = None
    upload_order: int = field(default=0, repr=False)
    downloads: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Intake:
    """`strays` has a sentence for each file that belongs to no student."""

    layout: str
    submissions: tuple[Submission, ...]
    strays: tuple[str, ...]


def collect(
    sources: Sequence[Path],
    lesson: str,
    layout: str | None = None,
    register: Register | None = None,
) -> Intake:
    """Lists the submissions in folders, zips or single files, and changes nothing there."""
    register = register or Register()
    origins = {author.id: author.source for author in register.earlier}
    files: dict[str, list[tuple[Entry, Claim]]] = defaultdict(list)
    layouts, strays, downloads = [], [], defaultdict(list)
    for source in dict.fromkeys(path.resolve() for path in sources):
        found, claims = _read_download(source, lesson, layout)
        keys = keys_of(claims)
        left = [e.fault or f"{e.name} belongs to no student." for e, claim in claims if not claim]
        if not keys:
            raise UserError(" ".join([f"{source} holds no submissions of {lesson}.", *left[:5]]))
        ids = register.ids(keys, source) if found == PLAIN else safe_ids(keys)
        own = defaultdict(list)
        for entry, claim in claims:
            if claim:
                own[ids[claim.key]].append((entry, claim))
        for id, theirs in own.items():
            # Of two files that are otherwise alike, that in the download named last counts.
            files[id] = theirs + files[id]
            origins.setdefault(id, str(source))
            downloads[id].append(str(source))
        layouts.append(found)
        strays += left
    submissions = tuple(
        replace(
            _submission(id, files[id], lesson), source=origins[id], downloads=tuple(downloads[id])
        )
        for id in sorted(files)
    )
    return Intake(" and ".join(dict.fromkeys(layouts)), submissions, tuple(strays))


def _read_download(source: Path, lesson: str, layout: str | None) -> tuple[str, Claims]:
    if (source / "nbgrader_config.py").is_file() and (source / "submitted").is_dir():
        source = source / "submitted"
    entries = list_download(source)
    if source.is_dir() and not layout:
        _refuse_zipped_class(source, entries, lesson)
    found, claims = recognise(Download(entries, lesson, source.stem), layout)
    if source.is_file() and source.suffix.lower() != ".zip" and not keys_of(claims):
        claims = [(entries[0], Claim(source.stem, source.stem, {"id": source.stem}))]
    return found, claims


def collect_one(folder: Path, lesson: str) -> Submission:
    """The submission of a student to whom every file in the folder belongs."""
    claim = Claim("student", "", {})
    if not (entries := list_download(folder)):
        raise UserError("No file was handed in.")
    return _submission(claim.key, [(entry, claim) for entry in entries], lesson)


def _refuse_zipped_class(source: Path, entries: list[Entry], lesson: str) -> None:
    """A folder that holds just the download would otherwise pass for a class of one."""
    work = [entry for entry in entries if entry.is_zip or _kind(entry) != "other"]
    if len(work) == 1 and work[0].is_zip and not work[0].refusal:
        path = source / work[0].name
        try:
            layout, claims = recognise(Download(list_download(path), lesson, path.stem))
        except UserError:
            return
        if layout != PLAIN and len(keys_of(claims)) > 1:
            raise UserError(f"{path} is a whole {layout} download. Grade that file itself.")


def _submission(id: str, files: list[tuple[Entry, Claim]], lesson: str) -> Submission:
    zips = StudentZips()
    work = [
        (entry, claim)
        for file, claim in files
        if not claim.is_receipt
        for entry in zips.expand(file)
    ]
    work.sort(key=lambda pair: _rank(pair[0], pair[1], lesson), reverse=True)
    latest = work[0][1] if work else files[-1][1]
    receipts = {entry.parts[-1]: entry for entry, claim in files if claim.is_receipt}
    notes = list(dict.fromkeys(claim.note for _, claim in files if claim.note))
    stamped = None
    if NBGRADER_TIMESTAMP in receipts:
        stamped, note = _nbgrader_time(receipts[NBGRADER_TIMESTAMP].peek())
        notes += [note] if note else []

    candidates = [
        Candidate(
            entry.name,
            _kind(entry),
            entry.read,
            stamped or claim.timestamp,
            _original(entry, claim),
        )
        for entry, claim in work
        if not entry.fault
    ]
    runnable = [candidate for candidate in candidates if candidate.kind != "other"]
    refusals = [entry.fault for entry, _ in work if entry.fault][:5]
    problem = None
    if runnable:
        notes += refusals
    elif refusals or not candidates:
        problem = " ".join(refusals) or "No file was handed in."

    attempts = {claim.timestamp for _, claim in files if claim.timestamp}
    notebooks = [candidate for candidate in candidates if candidate.kind == "notebook"]
    if len(attempts) > 1:
        notes.append(f"{len(attempts)} attempts; the latest that holds this lesson counts.")
    elif len({candidate.original for candidate in notebooks}) < len(notebooks):
        notes.append(f"{len(notebooks)} notebooks; of a file's copies, the latest counts.")
    if len(runnable) > MAX_CANDIDATES:
        notes.append(f"Files past the limit of {MAX_CANDIDATES} for one student were not tried.")
    if len(candidates) > MAX_CANDIDATES:
        candidates = (runnable or candidates)[:MAX_CANDIDATES]

    return Submission(
        id=id,
        name=latest.name or id,
        identifiers=latest.identifiers,
        candidates=tuple(candidates),
        feedback_name=latest.feedback_name or f"{id}.html",
        late=any(claim.late for _, claim in files),
        timestamp=stamped or latest.timestamp,
        secret=receipts[NBGRADER_SECRET].peek() if NBGRADER_SECRET in receipts else None,
        notes=tuple(notes),
        problem=problem,
        upload_order=max(claim.upload_order for _, claim in files),
        members=latest.members,
    )


def _kind(entry: Entry) -> Kind:
    name = entry.parts[-1].lower()
    if re.search(r"\.ipynb( ?\(\d+\)|-\d+)?(\.json|\.txt)?$", name):
        return "notebook"
    return "script" if name.endswith(".py") else "other"


def _original(entry: Entry, claim: Claim) -> str:
    name = COPY_NUMBER.sub("", entry.name.lower()).replace(f"_{claim.upload_order}_", "_")
    return re.sub(r"\.(ipynb|py)$", "", name)


def _rank(
    entry: Entry, claim: Claim, lesson: str
) -> tuple[datetime, int, int, bool, int, int, str]:
    """Larger is better."""
    name = entry.parts[-1].lower()
    copy = COPY_NUMBER.search(name)
    return (
        (claim.timestamp or datetime.min).replace(tzinfo=None),
        -_KINDS.index(_kind(entry)),
        claim.upload_order,
        lesson.lower() in name,
        int(copy[1] or copy[2]) if copy else 0,
        -len(entry.parts),
        name,
    )


def _nbgrader_time(text: str) -> tuple[datetime | None, str | None]:
    """nbgrader writes UTC unless told otherwise, and then only its zone's abbreviation."""
    clock, zone = re.sub(r" [A-Za-z]+$", "", text), text.rpartition(" ")[2]
    try:
        time = datetime.fromisoformat(clock)
    except ValueError:
        return None, f"The time in {NBGRADER_TIMESTAMP}, {text[:40]!r}, could not be read."
    if clock != text and zone not in ("UTC", "GMT", "Z"):
        return time, f"The time of submission is in {zone}, taken to be the due date's zone."
    return time if time.tzinfo else time.replace(tzinfo=UTC), None
