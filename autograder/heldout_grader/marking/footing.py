"""Calls made inside a marking worker: capturing an answer, and lending the lesson's variables."""

import copy
import random
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers.capture import capture
from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.answers.surroundings import generator_states, restore_generators
from heldout_grader.sandbox.protocol import Step

Namespace = dict[str, Any]

_lesson: Namespace = {}
_lent: Namespace = {}
_students: Namespace = {}
_generators: list[Any] = []


def capture_answer(namespace: Namespace, name: str, kind: str, probe: Plain) -> Plain:
    return capture(namespace.get(name), kind, probe, namespace)


def capture_step(exercise: Exercise, goes_on: bool = False) -> Step:
    arguments = (exercise.name, exercise.kind, exercise.probe)
    return Step(call=f"{__name__}:capture_answer", arguments=arguments, goes_on=goes_on)


def working_copy(value: Any) -> Any:
    """A copy of whatever a student can alter by ordinary use."""
    if type(value) in {list, tuple}:
        return type(value)(map(working_copy, value))
    if type(value) is dict:
        return {name: working_copy(item) for name, item in value.items()}
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray | list | dict | set):
        return copy.copy(value)
    generators = np.random.Generator | np.random.RandomState | random.Random
    is_estimator = hasattr(type(value), "set_params")
    return copy.deepcopy(value) if is_estimator or isinstance(value, generators) else value


def lend(namespace: Namespace, shared: list[str], private: list[str]) -> None:
    """Set the lesson aside. The student gets their own names, and copies of the `shared` ones."""
    _lesson.update(namespace)
    _generators[:] = [generator_states()]
    for name in private:
        namespace.pop(name, None)
    namespace.update(_students)
    namespace.update({name: working_copy(_lesson[name]) for name in shared if name in _lesson})
    _lent.update(namespace)


def take_back(namespace: Namespace) -> None:
    _students.update({n: v for n, v in namespace.items() if n not in _lent or v is not _lent[n]})
    namespace.clear()
    namespace.update(_lesson)
    _lesson.clear()
    _lent.clear()
    restore_generators(_generators[0])
