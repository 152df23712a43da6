"""Prove a lesson sound. Each check yields a sentence for every fault that it finds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.judge import BLANK, judge
from heldout_grader.answers.key import Key, key_path
from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.footing_proofs import needs_suffice, slips_stay_put
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.master_run import (
    MasterRun,
    record,
    record_claims,
)
from heldout_grader.authoring.notebooks import notebook_text, student_notebook
from heldout_grader.authoring.soundness import WHEN_ROUNDED, unsound
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.errors import UserError
from heldout_grader.marking.mark import mark
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.submission.reading import read_submission


def _warnings(master: Master, master_run: MasterRun) -> Iterator[str]:
    for cell, outputs in master_run.outputs.items():
        printed = "".join(output.content for output in outputs if output.kind == "stderr")
        if printed and not cell.warns:
            yield f"{master.place(cell)}: prints a warning: {printed.strip()[:300]}"
        elif cell.warns and not printed:
            yield f"{master.place(cell)}: is tagged `warns`, but prints no warning."


def _answers(key: Key, master_run: MasterRun) -> Iterator[str]:
    """Judge what the master computes now against `key`."""
    for exercise in key.checked:
        declared = master_run.declarations[exercise.name]
        yield from unsound(declared.exercise)
        others = [(f"`also` number {n}", answer) for n, answer in enumerate(declared.also, start=1)]
        for label, answer in [("the solution", declared.exercise.reference or BLANK), *others]:
            if (verdict := judge(exercise, answer)).status != "right":
                yield f"`{exercise.name}`: {label} is refused: {verdict.message}"
        for mistake in declared.exercise.mistakes:
            verdict = judge(exercise, mistake.answer)
            if mistake.answer.get("problem") == "unreadable":
                yield f"`{exercise.name}`: a mistake cannot be read: {mistake.answer['details']}"
            elif not verdict.message.startswith(mistake.message):
                yield (
                    f"`{exercise.name}`: the mistake '{mistake.message[:60]}' does not get its own "
                    f"message, but: {verdict.message}"
                )


def _leaks(master: Master, key: Key) -> Iterator[str]:
    for cell in master.cells:
        if cell.role not in {Role.SOLUTION, Role.MODEL}:
            continue
        shape = flow_of(cell.source).shape
        for shown in key.cells:
            same_code = cell.is_code and flow_of(shown.source).shape == shape
            if same_code or cell.source in shown.source:
                yield f"`{cell.exercise}`: the student copy holds its solution."


def _without_numbers(key: Key) -> Key:
    """What must be identical on every machine. The numbers are compared by the judge."""
    exercises = [
        replace(
            e,
            reference=None,
            probe={},
            rules={},
            accepted=[],
            slips=[],
            target="",
            mistakes=[replace(m, answer={}) for m in e.mistakes],
        )
        for e in key.exercises
    ]
    return replace(key, exercises=exercises)


def _built_key(fresh: Key, master: Master, folder: Path) -> Key | None:
    """The key in `folder`, if everything there is what a build would write now."""
    notebook, path = folder / f"{fresh.lesson}.ipynb", key_path(folder, fresh.lesson, fresh.id)
    try:
        built = Key.load(path) if fresh.exercises else fresh
        current = (
            notebook.read_text(encoding="utf-8") == notebook_text(student_notebook(fresh))
            and all(
                (folder / n).read_bytes() == p.read_bytes()
                for n, p in master.paths_of(fresh.files).items()
            )
            and _without_numbers(built) == _without_numbers(fresh)
        )
    except (OSError, UserError):
        return None
    return built if current else None


def _graded_solution(master: Master, key: Key, workers: Workers) -> Iterator[str]:
    typed = {name: variants.solution for name, variants in typed_answers_of(master).items()}
    handed_in = notebook_text(student_notebook(key, typed)).encode()
    submission = read_submission(handed_in, f"{key.lesson}.ipynb")
    marked = mark(submission, key, workers, files=master.paths_of(key.files), shown=False)
    for name, verdict in marked.verdicts.items():
        if verdict.status != "right" or marked.as_written[name] < verdict.score:
            yield f"`{name}`: typed into the student copy, the solution gets: {verdict.message}"


def validate(master: Master, folder: Path, workers: Workers) -> list[str]:
    """The faults of a lesson that was built into `folder`."""
    master_run = record(master, workers, shown=True)
    fresh = derive_key(master, master_run)
    built = _built_key(fresh, master, folder)
    faults = [] if built else [f"{folder.name}/ is out of date. Run `heldout build`."]
    key = built or fresh
    faults += [*master_run.false_claims, *_warnings(master, master_run), *_leaks(master, key)]
    if key.exercises:
        faults += _answers(key, master_run)
        faults += _graded_solution(master, key, workers)
        faults += needs_suffice(master, key, workers)
        faults += slips_stay_put(master, key, workers)
    return list(dict.fromkeys(faults))


def faults_of_run(master: Master, master_run: MasterRun, key: Key) -> list[str]:
    return [*master_run.false_claims, *_warnings(master, master_run), *_answers(key, master_run)]


def _faults_with(seed: int, master: Master, workers: Workers) -> list[str]:
    seeded = master.with_seed(seed)
    try:
        master_run = record_claims(seeded, workers)
    except UserError as error:
        return [str(error)]
    return faults_of_run(seeded, master_run, derive_key(seeded, master_run))


def validate_seeds(master: Master, seeds: Sequence[int], workers: Workers) -> list[str]:
    """The faults that students with these personal seeds would meet."""
    faults = [(seed, fault) for seed in seeds for fault in _faults_with(seed, master, workers)]
    # In some sample, almost any mistake lands on the answer's first three digits. Asking everyone
    # for more digits would cost right answers their marks, so only a habit of it is a fault.
    near = Counter(text.partition(WHEN_ROUNDED)[0] for _, text in faults if WHEN_ROUNDED in text)
    by_chance = {mistake for mistake, times in near.items() if times <= max(2, len(seeds) / 10)}
    return [
        f"With SEED = {seed}: {fault}"
        for seed, fault in faults
        if fault.partition(WHEN_ROUNDED)[0] not in by_chance
    ]
