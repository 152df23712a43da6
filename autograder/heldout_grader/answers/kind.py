"""What the rest of the grader needs to know about a kind of answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any

from heldout_grader.answers.problems import Problem

if TYPE_CHECKING:
    from heldout_grader.answers.key import Exercise

Plain = dict[str, Any]
Namespace = Mapping[str, Any]


def _nothing_to_capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    raise Problem("blank")


def _anything_goes(*answer_and_rules: Plain) -> None:
    pass


@dataclass(frozen=True)
class Kind:
    """Each module of `kinds` has one, called `KIND`. Checks raise the first `Problem` they find."""

    # (value, probe, namespace) to plain data, in the student's process.
    capture: Callable[[Any, Plain, Namespace], Plain] = _nothing_to_capture
    # (answer, reference, rules)
    compare: Callable[[Plain, Plain, Plain], None] = _anything_goes
    # (answer, rules) to the share of the marks, where the reference is not the one right answer.
    score: Callable[[Plain, Plain], tuple[float, Problem | None]] | None = None
    # The probe and rules of a sealed copy. They must hold for every seed, and tell no right answer
    # from a wrong one of the same form.
    form: Callable[["Exercise"], tuple[Plain, Plain]] = lambda exercise: ({}, {})
    # (answer, those rules)
    check_form: Callable[[Plain, Plain], None] = _anything_goes
    # The exercise with probes that its student has not met.
    afresh: Callable[["Exercise", Random], "Exercise"] = lambda exercise, chance: exercise
    # An answer's numbers, by which a derived slip is known. Without them, none is derived.
    numbers_in: Callable[[Plain], list[Any]] | None = None
    # May be worked out on paper, from printed figures.
    is_typed: bool = False
    starter: str = "{name} = ..."
    # The problem of a cell that holds new code, but leaves nothing in the variable.
    nothing_stored: str = "not_stored"
    is_function: bool = False
    by_hand: bool = False
    # Often finished by method calls on the variable.
    built_in_stages: bool = False
    # Can be finished through pyplot, without naming the variable.
    on_pyplot: bool = False
    # One of a few listed options, so trying them all must not pay.
    is_pick: bool = False
    # Two students' agreeing says nothing.
    few_values: bool = False
