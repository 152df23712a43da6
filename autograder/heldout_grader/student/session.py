"""How each exercise stands in a running notebook, and why."""

import re
import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from heldout_grader.analysis.flow import WORD, flow_of, names_read
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import Verdict, judge
from heldout_grader.answers.key import Exercise, Key, LessonCell
from heldout_grader.answers.problems import Problem
from heldout_grader.roles import Role
from heldout_grader.student.footing import Drift, Footing
from heldout_grader.student.runs import Run, Runs, assigned_call
from heldout_grader.student.saved import Saved, this_notebook
from heldout_grader.student.tracebacks import closest, meaning, missing_name

_ABOVE, _ALL = (
    ("Runtime → Run before", "Runtime → Restart session and run all")
    if "google.colab" in sys.modules
    else ("Run → Run All Above Selected Cell", "Kernel → Restart Kernel and Run All Cells")
)
RUN_ABOVE = f"Click this cell, choose {_ABOVE}, and then run this one."
RUN_ALL = f"choose {_ALL}"
# Beside the judge's statuses: its cell raised, was not run since a restart, or may be out of date.
FAILED, UNRUN, CHANGED = "failed", "unrun", "changed"
DONE = {"right", "unmarked"}
UNTRIED = {"blank", UNRUN}


def first_line(cell: LessonCell) -> str:
    code = (line for line in cell.source.split("\n") if line.strip() and line[0] != "#")
    line = next(code, "").replace("`", "")
    return line if len(line) <= 60 else f"{line[:60]}…"


def drift_sentence(drift: Drift) -> str:
    name, begins = drift.name, first_line(drift.cell)
    if drift.edited:
        return (
            f"The lesson's cell that makes `{name}` has been edited, so even right code can go "
            "wrong. Put it back as it was, and run the cells again from there."
        )
    return (
        f"`{name}` is no longer what the lesson made it, so even right code can go wrong. Run the "
        f"cells again from the one that begins `{begins}`, as the lesson has them, and see that "
        f"none of yours changes `{name}`."
    )


class Session:
    def __init__(self, key: Key, namespace: dict[str, Any]) -> None:
        self.key, self.namespace = key, namespace
        self.runs = Runs()
        self.footing = Footing(key, self.runs)
        self.hints_taken: Counter[str] = Counter()
        saved = self.saved()
        self.statuses: dict[str, str] = saved.statuses if saved else {}
        self.opened: set[str] = saved.opened if saved else set()
        # Each exercise's latest check, and how many cells had been run by then.
        self._checks: dict[str, tuple[Verdict, int]] = {}

    @property
    def homes(self) -> dict[str, LessonCell]:
        """The cell in which each exercise is answered."""
        return {c.exercise: c for c in self.key.cells if c.role in {Role.ANSWER, Role.WRITTEN}}

    def saved(self) -> Saved | None:
        saved = this_notebook(self.namespace)
        return saved if saved and saved.lesson == self.key.lesson else None

    def record(self, statuses: dict[str, str]) -> dict[str, Any]:
        """What an output carries into the saved notebook. A restart undoes no one's work."""
        self.statuses |= {name: status for name, status in statuses.items() if status != UNRUN}
        known = {name: self.statuses[name] for name in statuses if name in self.statuses}
        return {"time": time.time(), "statuses": known, "opened": sorted(self.opened)}

    def judge_value(self, exercise: Exercise) -> Verdict:
        value = self.namespace.get(exercise.name)
        return judge(exercise, capture(value, exercise.kind, exercise.probe, self.namespace))

    def _runs_of(self, exercise: Exercise) -> list[Run]:
        return self.runs.standing(exercise.name, self.homes[exercise.name].id)

    def verdict(self, exercise: Exercise) -> Verdict:
        """The variable's verdict, unless a fresh run of the notebook would not give it a value."""
        name, runs = exercise.name, self._runs_of(exercise)
        if not any(name in run.made for run in runs):
            if runs and runs[-1].error:
                message = f"The cell for `{name}` stopped with {_an(runs[-1].error)} before it "
                return Verdict(FAILED, 0.0, message + "stored an answer. Mend it and run it again.")
            if self.runs.last_to_make(name):
                return self._nothing_stored(exercise, runs)
        verdict = self.judge_value(exercise)
        return self._why_blank(exercise, runs, verdict) if verdict.status == "blank" else verdict

    def _misspelling(self, name: str) -> str:
        code = (c for c in self.key.cells if c.role in {Role.WORKED, Role.SEED, Role.ANSWER})
        lessons = {name for cell in code for name in flow_of(cell.source).binds}
        latest = {run.cell or run.number: run for run in self.runs}.values()
        # A helper in another exercise's answer is no attempt at this one.
        others = self.homes.keys() - {name}
        made = {made for run in latest if not run.made & others for made in run.made}
        return closest(name, made - lessons, 0.85)

    def _nothing_stored(self, exercise: Exercise, runs: list[Run]) -> Verdict:
        name = exercise.name
        call = assigned_call(runs[-1].source, name) if runs else ""
        message = Problem(exercise.rule.nothing_stored).sentence(name)
        if call and self.namespace.get(name) is None:
            wanted = "the Axes that you draw on" if exercise.rule.on_pyplot else "the result itself"
            message = f"`{name}` is `None`, because `{call}` gives nothing back. Store {wanted}."
        elif near := self._misspelling(name):
            message = f"You made `{near}`, but the exercise asks for `{name}`. Spell it that way."
        return Verdict("wrong", 0.0, message)

    def _why_blank(self, exercise: Exercise, runs: list[Run], blank: Verdict) -> Verdict:
        name, home = exercise.name, self.homes[exercise.name]
        if self._misspelling(name) or (runs and "..." not in runs[-1].source.replace("...]", "")):
            return self._nothing_stored(exercise, runs)
        if not runs and (saved := self.saved()) and saved.has_answer(home, self.key):
            message = f"Your answer for `{name}` is there, but Python has not run it since it was "
            return Verdict(UNRUN, 0.0, f"{message}last started. {RUN_ABOVE}")
        return blank

    def check(self, exercise: Exercise) -> Verdict:
        verdict = self.verdict(exercise)
        self._checks[exercise.name] = verdict, len(self.runs)
        return verdict

    def counted(self, exercise: Exercise) -> Verdict:
        """What grading would count: the value at its check or, if better, its final value."""
        name, now = exercise.name, self.verdict(exercise)
        then, count = self._checks.get(name, (now, 0))
        if (then.status in DONE, then.score) <= (now.status in DONE, now.score):
            return now
        since = {run.cell for run in self._runs_of(exercise) if run.number >= count}
        saved = self.saved()
        ids = saved.ids if saved else [cell.id for cell in self.key.cells]
        below = set(ids[ids.index(name) :]) if name in ids else set()
        if since <= below:
            return then
        return now if since <= set(ids) or now.status == FAILED else replace(now, status=CHANGED)

    def _uses(self, exercise: Exercise) -> set[str]:
        """The variables that the solution, the question or the student's own code names."""
        asked = [c for c in self.key.cells if (c.role, c.exercise) == (Role.PROMPT, exercise.name)]
        quoted = " ".join(re.findall(r"`[^`]+`", asked[0].source)) if asked else ""
        names = set(names_read(exercise.solution) if exercise.solution else WORD.findall(quoted))
        names = names.union(*(names_read(run.source) for run in self._runs_of(exercise)[-1:]))
        functions = (self.footing.first_maker(n) for n in names if callable(self.namespace.get(n)))
        return names.union(*(flow_of(cell.source).later_reads for cell in functions if cell))

    def drift(self, exercise: Exercise) -> Drift | None:
        # A copy set for marks has a personal seed cell, which its key knows nothing of.
        if exercise.reference is None:
            return None
        position = self.key.cells.index(self.homes[exercise.name])
        return self.footing.drift(self._uses(exercise), position, self.namespace)

    def advice(self, exercise: Exercise) -> str:
        """What to do first about a wrong answer, if that is not to think again."""
        for name in exercise.needs:
            if self.counted(self.key.by_name[name]).status not in DONE:
                return f"This builds on `{name}`, which is not right yet: start there."
        if (run := self.runs.last_to_make(exercise.name)) and not exercise.rule.is_function:
            for name in sorted(names_read(run.source)):
                maker = self.runs.last_to_make(name)
                if maker and maker.number > run.number:
                    return f"`{name}` was made again after your answer: run your answer again."
        return ""

    def explain(self, error: BaseException, run: Run) -> str:
        name = missing_name(error)
        if name in self.homes and name not in self.namespace and not run.assigns(name):
            title = self.key.by_name[name].title
            return f"`{name}` is your answer to “{title}”. Run that cell first."
        if cell := self.footing.first_maker(name):
            return (
                f"`{name}` is made by the cell that begins `{first_line(cell)}`, which has not run "
                f"since Python was last started. {RUN_ABOVE}"
            )
        answered = (e for e in self.key.checked if run.assigns(e.name))
        drifts = filter(None, map(self.drift, answered))
        return _joined([meaning(error, run.source, self.namespace), *map(drift_sentence, drifts)])


def _an(word: str) -> str:
    return f"{'an' if word[0] in 'AEIOU' else 'a'} `{word}`"


def _joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))
