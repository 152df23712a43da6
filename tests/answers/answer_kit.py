"""Declare an exercise as a master does, and judge answers to it as the grader does."""

import json
import sys
import types

import matplotlib.pyplot as plt
import pytest

from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Key
from heldout_grader.authoring import exercise


def stored(fields):
    """The exercise as it comes back out of a key."""
    return Key.from_bytes(Key("lesson", "id", "A lesson", [fields]).to_bytes()).exercises[0]


def declared(kind, solution, **options):
    main = types.ModuleType("__main__")
    main.answer = solution
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "__main__", main)
        getattr(exercise, kind)("answer", **options)
    plt.close("all")
    return stored(exercise.declared.pop()["exercise"])


def verdict_on(question, value, **namespace):
    plain = json.loads(json.dumps(capture(value, question.kind, question.probe, namespace)))
    plt.close("all")
    return judge(question, plain)


def judge_of(kind, solution, **options):
    question = declared(kind, solution, **options)
    return lambda value, **namespace: verdict_on(question, value, **namespace)


def refused(verdict, words):
    return verdict.status == "wrong" and verdict.score == 0 and words in verdict.message
