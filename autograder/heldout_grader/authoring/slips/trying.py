"""Run the changed solutions of one exercise, in a worker that has reached its cell."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers import arguments
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import is_unexplained, judge
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.answers.kinds.function import without_unseen
from heldout_grader.answers.slips import gist, matching
from heldout_grader.answers.surroundings import generator_states, quietly, restore_generators
from heldout_grader.authoring.slips.edits import Edit, edits_of
from heldout_grader.marking.footing import working_copy

Namespace = dict[str, Any]

# Work is counted in calls of Python functions, and not in seconds, so that every build of a lesson
# derives the same slips. A small regression takes about 8,000.
MOST_CALLS = 1_500_000
MOST_TRIES = 300
MOST_SLIPS = 100
# So much can lead to one of these that only a likely change is put down as its cause.
COMMONPLACE = range(-20, 21)


def _calls_made(work: Callable[[], object]) -> int:
    """Rounded up to a power of two, as caches make the count differ a little."""
    calls = 0

    def count(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += event == "call"

    sys.setprofile(count)
    try:
        work()
    finally:
        sys.setprofile(None)
    return max(1 << calls.bit_length(), 1024)


@contextmanager
def _leaving_no_trace(namespace: Namespace) -> Iterator[None]:
    """The lesson's functions read `namespace` itself, so a solution has to run in it."""
    saved, generators = dict(namespace), generator_states()
    try:
        with quietly():
            yield
    finally:
        namespace.clear()
        namespace.update(saved)
        restore_generators(generators)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")


def _execute(statement: ast.stmt, namespace: Namespace) -> None:
    exec(compile(ast.Module([statement], []), "<solution>", "exec"), namespace)


@dataclass
class _Statement:
    """`made` is what it assigned in the real solution, if it may be skipped on the same inputs."""

    node: ast.stmt
    reads: frozenset[str]
    binds: frozenset[str]
    calls: int = 0
    made: Namespace | None = None


class _Solution:
    def __init__(self, exercise: Exercise, namespace: Namespace) -> None:
        self.exercise, self.namespace = exercise, namespace
        self.tree = ast.parse(exercise.solution)
        while not exercise.rule.on_pyplot and isinstance(self.tree.body[-1], ast.Expr):
            self.tree.body.pop()
        self.tree.body = [node for node in self.tree.body if ast.unparse(node) != "plt.show()"]
        flows = [flow_of(ast.unparse(node)) for node in self.tree.body]
        self.statements = [
            _Statement(node, flow.reads | flow.later_reads, flow.binds)
            for node, flow in zip(self.tree.body, flows, strict=True)
        ]
        self.probe = without_unseen(exercise.probe)
        self.capture_calls = 0

    def _start(self) -> None:
        read = {name for statement in self.statements for name in statement.reads}
        self.namespace.update({n: working_copy(v) for n, v in self.namespace.items() if n in read})

    def _answer(self) -> Plain:
        value = self.namespace.get(self.exercise.name)
        return capture(value, self.exercise.kind, self.probe, self.namespace)

    def measure(self) -> Namespace:
        """Learn what each statement costs and makes. Returns every value that the solution sees."""
        with _leaving_no_trace(self.namespace):
            self._start()
            for statement in self.statements:
                statement.calls = _calls_made(lambda: _execute(statement.node, self.namespace))  # noqa: B023
                if isinstance(statement.node, ast.Assign) and statement.binds:
                    made = {name: working_copy(self.namespace[name]) for name in statement.binds}
                    is_drawn = any(hasattr(value, "figure") for value in made.values())
                    statement.made = None if is_drawn else made
            self.capture_calls = _calls_made(self._answer)
            return self.namespace | self._locals()

    def _locals(self) -> Namespace:
        """The variables inside a function, as its first call leaves them."""
        found: Namespace = {}
        function = self.namespace[self.exercise.name]

        def note(frame: FrameType, event: str, argument: object) -> None:
            if event == "return" and frame.f_code is getattr(function, "__code__", None):
                found.update(frame.f_locals)

        for call in self.probe.get("calls", [])[:1]:
            given = arguments.decode(call["arguments"])
            sys.setprofile(note)
            try:
                function(*given)
            finally:
                sys.setprofile(None)
        return found

    def to_run(self, edit: Edit | None) -> list[bool]:
        """For each statement, whether it has to run again."""
        changed: set[str] = set()
        needed = []
        for statement in self.statements:
            is_edited = edit and any(id(node) in edit.new for node in ast.walk(statement.node))
            is_stale = bool(is_edited or changed & statement.reads)
            needed.append(is_stale or statement.made is None)
            if is_stale or isinstance(statement.node, ast.Expr):
                changed |= statement.binds | flow_of(ast.unparse(statement.node)).touches
        return needed

    def cost(self, needed: list[bool]) -> int:
        costs = (statement.calls for statement in self.statements)
        return self.capture_calls + sum(
            cost for cost, runs in zip(costs, needed, strict=True) if runs
        )

    def answer_with(self, edit: Edit | None, needed: list[bool]) -> Plain | None:
        with _leaving_no_trace(self.namespace), suppress(Exception):
            self._start()
            for statement, runs in zip(self.statements, needed, strict=True):
                if runs:
                    _execute(
                        edit.applied_to(statement.node) if edit else statement.node, self.namespace
                    )
                else:
                    self.namespace.update(working_copy(statement.made))
            return self._answer()
        return None


def _keep(slips: list[Plain], found: list[float], edit: Edit) -> None:
    """Where several changes give one value, only the two likeliest are worth naming."""
    if len(found) == 1 and found[0] in COMMONPLACE and edit.rank > 1:
        return
    slip = matching(slips, found)
    if slip is None:
        slips.append({"gist": found, "changes": [edit.words], "rank": edit.rank})
    elif (
        slip["changes"] != [edit.words]
        and len(slip["changes"]) < 2
        and edit.rank <= slip["rank"] + 1
    ):
        slip["changes"].append(edit.words)


def derive(namespace: Namespace, packed_key: bytes) -> list[Plain]:
    """The slips of the key's one exercise."""
    (exercise,) = Key.from_bytes(packed_key).exercises
    exercise = replace(exercise, reference=without_unseen(exercise.reference or {}))
    solution = _Solution(exercise, namespace)
    everything = [True] * len(solution.statements)
    # This also warms the imports and caches, which would otherwise be counted.
    right = solution.answer_with(None, everything)
    if not right or judge(exercise, right).status != "right":
        return []
    if any(isinstance(node, ast.While) for node in ast.walk(solution.tree)):
        return []
    values = {
        n: v
        for n, v in solution.measure().items()
        if not n.startswith("_") and n not in {"In", "Out"}
    }
    slips: list[Plain] = []
    budget = MOST_CALLS
    for edit in edits_of(solution.tree, values, set(namespace))[:MOST_TRIES]:
        needed = solution.to_run(edit)
        if solution.cost(needed) > budget or len(slips) == MOST_SLIPS:
            continue
        answer = solution.answer_with(edit, needed)
        # Most changes that cannot work fail early.
        budget -= solution.cost(needed) // (1 if answer else 4)
        numbers_in = exercise.rule.numbers_in
        if answer and is_unexplained(exercise, answer) and numbers_in and numbers_in(answer):
            _keep(slips, gist(numbers_in(answer)), edit)
    return [{"gist": slip["gist"], "changes": slip["changes"]} for slip in slips]
