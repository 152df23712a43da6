"""Gradescope's Export Submissions: numbered folders, and one file that says whose each is."""

from typing import Any

import yaml

from heldout_grader.classroom.intake.claims import Claim, Claims
from heldout_grader.classroom.lms.system import Download, System
from heldout_grader.classroom.store.students import Student
from heldout_grader.errors import UserError

METADATA = "submission_metadata.yml"
# It builds no objects and leaves every value as text, so an id keeps its leading zeros.
_TEXT_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _student(submitter: dict[str, str]) -> Student:
    fields = {"id": submitter.get(":sid", ""), "email": submitter.get(":email", "")}
    identifiers = {kind: text.strip() for kind, text in fields.items() if text.strip(" ~")}
    name = submitter.get(":name", "").strip()
    return Student(next(iter(identifiers.values()), name), name, identifiers)


def _claim(about: dict[str, Any]) -> Claim | None:
    people = sorted(map(_student, about.get(":submitters") or []), key=lambda each: each.id)
    if not people:
        return None
    if people[1:]:
        key, name = "+".join(each.id for each in people), " & ".join(each.name for each in people)
        claim = Claim(key, name, {}, members=tuple(people))
    else:
        claim = Claim(people[0].id, people[0].name, dict(people[0].identifiers))
    return claim.at(about[":created_at"]) if about.get(":created_at") else claim


def _claims(download: Download) -> Claims:
    index = next((entry for entry in download.entries if entry.name == METADATA), None)
    if not index:
        return []
    try:
        listed = yaml.load(index.read(), _TEXT_LOADER)
        owners = {folder: _claim(about) for folder, about in listed.items()}
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError) as error:
        raise UserError(f"{METADATA} is damaged. Export the submissions again.") from error
    return [(entry, owners.get(entry.parts[0])) for entry in download.entries if entry is not index]


GRADESCOPE = System("gradescope", _claims)
