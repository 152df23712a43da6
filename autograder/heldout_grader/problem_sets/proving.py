"""Run each variant before anyone is given it, and replace those that turn out degenerate."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.master_run import record_claims
from heldout_grader.authoring.validate import faults_of_run
from heldout_grader.errors import UserError
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.tables import Table
from heldout_grader.problem_sets.variants import CannotCarry, Variant, draw_variant
from heldout_grader.sandbox.pool import cores

MOST_ATTEMPTS = 40


@dataclass(frozen=True)
class Proven:
    """`attempt` counts the draws that were replaced before this one."""

    variant: Variant
    key: Key
    attempt: int


def _run(variant: Variant, workers: Workers) -> tuple[Key, list[str]]:
    master_run = record_claims(variant.master, workers)
    key = derive_key(variant.master, master_run)
    return key, faults_of_run(variant.master, master_run, key)


def prove(master: Master, table: Table, seed: str, workers: Workers) -> Proven:
    """The first draw whose solutions pass, whose mistakes differ and whose claims hold."""
    for attempt in range(MOST_ATTEMPTS):
        variant = draw_variant(master, table, f"{seed}/{attempt}")
        try:
            key, faults = _run(variant, workers)
        except UserError as error:
            workers.require_open()
            faults = [str(error)]
        if not faults:
            return Proven(variant, key, attempt)
    raise CannotCarry(
        f"None of {MOST_ATTEMPTS} draws of {master.name} on this table was sound. In the last: "
        f"{faults[0]}"
    )


def prove_pool(
    master: Master, table: Table, seed: str, count: int, workers: Workers, kept: Sequence[int] = ()
) -> Iterator[Proven]:
    """`kept` are the attempts of a pool that was handed out, which must stay whatever they give."""

    def one(number: int) -> Proven:
        if number >= len(kept):
            return prove(master, table, f"{seed}/{number}", workers)
        variant = draw_variant(master, table, f"{seed}/{number}/{kept[number]}")
        return Proven(variant, _run(variant, workers)[0], kept[number])

    # Alone, so that a table which cannot carry the set is refused soon.
    yield one(0)
    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(one, range(1, count))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
