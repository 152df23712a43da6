"""Recognises whose file is whose, and refuses a download that can be read in two ways."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from heldout_grader.classroom.intake.archives import Entry, StudentZips
from heldout_grader.classroom.intake.claims import Claim, Claims, keys_of
from heldout_grader.classroom.lms.system import Download
from heldout_grader.classroom.lms.systems import SYSTEMS
from heldout_grader.errors import UserError

PLAIN = "plain"
LAYOUTS = (*SYSTEMS, PLAIN)
OPENING_BYTES = 50_000

_WORK = re.compile(
    r"\.ipynb\.(json|txt)$|(\.ipynb)?\.(ipynb|py|zip|html?|pdf|docx?|rmd|r|rar|7z|tar(\.gz)?|tgz)$",
    re.I,
)
_BROWSER_COPY = re.compile(r" ?\(\d{1,2}\)$")


def recognise(download: Download, layout: str | None = None) -> tuple[str, Claims]:
    """The layout's name, and each file with its owner. `layout` settles any doubt."""
    if layout not in (None, *LAYOUTS):
        raise UserError(f"There is no layout {layout!r}. Choose from {', '.join(LAYOUTS)}.")
    levels = list(_levels(download))
    for level, strays in levels if layout != PLAIN else ():
        if found := _by_system(level, layout):
            return found[0], found[1] + strays
    if layout not in (None, PLAIN):
        raise UserError(f"No file in {download.name} is named as {layout} names them.")
    # A lone folder is a wrapper around the class, or else it is the only student.
    lesson, depth = download.lesson, len(levels) - 1
    if not _holds_a_class(levels[depth][0]):
        wrappers = {lesson.casefold(), "submissions", "submitted"}
        if not any(_is_named_after(lesson, _WORK.sub("", e.parts[-1])) for e in download.entries):
            wrappers.add(download.name.casefold())
        depth = 0
        while depth + 1 < len(levels) and levels[depth + 1][0].name.casefold() in wrappers:
            depth += 1
    level, strays = levels[depth]
    if not layout:
        _refuse_sections(level)
    return PLAIN, _plain(level.entries, lesson) + strays


def _levels(download: Download) -> Iterator[tuple[Download, Claims]]:
    """The download, then each lone folder within it, with the files that lie outside that."""
    outside: Claims = []
    yield download, outside
    while folder := _only_folder(download.entries):
        inside, outside = [], list(outside)
        for entry in download.entries:
            if entry.parts[0] == folder and entry.parts[1:]:
                inside.append(replace(entry, parts=entry.parts[1:]))
            else:
                outside.append((entry, None))
        download = Download(inside, download.lesson, folder)
        yield download, outside


def _is_work(entry: Entry) -> bool:
    if entry.parts[0] == "..":
        return False
    return len(entry.parts) > 1 or bool(entry.refusal or _WORK.search(entry.parts[0]))


def _only_folder(entries: Sequence[Entry]) -> str | None:
    tops = {(entry.parts[0], len(entry.parts) > 1) for entry in entries if _is_work(entry)}
    name, is_folder = tops.pop() if len(tops) == 1 else ("", False)
    return name if is_folder else None


def _by_system(download: Download, layout: str | None) -> tuple[str, Claims] | None:
    readings = {name: SYSTEMS[name].claims(download) for name in ([layout] if layout else SYSTEMS)}
    owned = {name: {e.parts[0] for e, claim in each if claim} for name, each in readings.items()}
    strict = {top for name, tops in owned.items() if not SYSTEMS[name].loose for top in tops}
    others = {entry.parts[0] for entry in download.entries if _is_work(entry)} - strict
    fitting = {}
    for name, tops in owned.items():
        if SYSTEMS[name].loose and not layout:
            tops -= strict
            rest = others - tops
            if len(tops) == 1 < len(rest):  # One file of many fits by chance.
                continue
            if 0 < len(tops) <= len(rest):
                fitting[PLAIN] = min(rest)
        if tops:
            fitting[name] = min(tops)
    if len(fitting) > 1:
        ways = " and as ".join(f"{name} ({example})" for name, example in fitting.items())
        raise UserError(
            f"{download.name} can be read as {ways}. Choose with --layout, or put each kind of "
            "file in a folder of its own and name both."
        )
    return next(((name, readings[name]) for name in fitting), None)


def _notebooks(download: Download) -> Claims:
    handed_in = [e for e in download.entries if ".ipynb" in e.name.lower() or e.is_zip]
    return _plain(handed_in, download.lesson)


def _holds_a_class(download: Download) -> bool:
    owners = keys_of(_notebooks(download))
    people = {owner for owner in owners if not _is_named_after(download.lesson, owner)}
    # Beside the lesson's own notebook, a file or two is more likely one student's scratch work.
    return len(people) > (1 if people == owners else 2)


def _possible_students(folder: Download) -> set[str]:
    """The names under which several notebooks of the lesson lie in what may be one student's."""
    *_, (folder, _) = _levels(folder)
    lesson, claims = folder.lesson, _notebooks(folder)
    if len(keys_of(claims)) < 2:
        return set()
    first_call = f'start(\\"{lesson}\\"'
    names = keys_of([(e, c) for e, c in claims if e.is_zip or first_call in e.peek(OPENING_BYTES)])
    names = {name for name in names if not _is_named_after(lesson, name)}
    return names if len(names) > 1 else set()


def _refuse_sections(download: Download) -> None:
    """Read as one student each, folders or zips of several students would lose all but one."""
    inside = defaultdict(list)
    for entry in filter(_is_work, download.entries):
        for file in [entry] if entry.parts[1:] else StudentZips().expand(entry):
            if file.parts[1:]:
                inside[file.parts[0]].append(replace(file, parts=file.parts[1:]))
    names = {
        top: _possible_students(Download(files, download.lesson, top))
        for top, files in inside.items()
    }
    # Students' own folders repeat the same few names, such as `draft` and `final`.
    uses = Counter(name for found in names.values() for name in found)
    sections = [top for top, found in names.items() if any(uses[name] == 1 for name in found)]
    others = len(keys_of(_plain(download.entries, download.lesson))) - len(sections)
    if sum(len(names[top]) for top in sections) > others:
        shown = " ".join(f'"{top}"' for top in sections[:5]) + " ..." * bool(sections[5:])
        raise UserError(
            f"In {download.name}, {shown} could be a section of several students, or one "
            "student with several notebooks. For sections, name both, or all, in place of "
            f"{download.name}, unpacking it first if it is a zip. If each is one student's, add "
            "--layout plain."
        )


def _is_named_after(lesson: str, name: str) -> bool:
    # A longer number is a student's id, and no copy's.
    return bool(re.fullmatch(rf"{re.escape(lesson)}([\W_]|\d\d?(?!\d)|copy)*", name, re.I))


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
