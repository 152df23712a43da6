"""Turn a student's variable into plain data. This runs in the student's process."""

from typing import Any

from heldout_grader.answers.kind import Plain
from heldout_grader.answers.kinds import KINDS
from heldout_grader.answers.problems import Problem, describe_error
from heldout_grader.answers.surroundings import quietly


def _is_blank(value: Any) -> bool:
    return (
        value is ... or value is None or (isinstance(value, str) and value.strip() in {"", "..."})
    )


def capture(value: Any, kind: str, probe: Plain, namespace: dict[str, Any]) -> Plain:
    """The answer as plain data, or the problem that stopped it being read. Never raises."""
    variables = dict(namespace)
    try:
        if _is_blank(value):
            raise Problem("blank")
        # Probing is our doing, so what it prints or warns is not shown to the student.
        with quietly():
            return KINDS[kind].capture(value, probe, namespace)
    except Problem as problem:
        return {"problem": problem.code, "details": problem.details}
    except Exception as error:
        return {"problem": "unreadable", "details": {"error": describe_error(error)}}
    finally:
        # A function that assigns global variables must not leave our probe's values in them.
        namespace.update(variables)
