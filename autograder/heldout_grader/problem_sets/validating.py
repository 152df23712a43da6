"""Prove a problem set sound, on each of its shipped tables."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from heldout_grader.authoring.build import build
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.validate import validate
from heldout_grader.errors import UserError
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.class_key import class_key
from heldout_grader.problem_sets.proving import prove_pool
from heldout_grader.problem_sets.variants import tables_for


def validate_set(master: Master, seeds: int, workers: Workers) -> Iterator[str]:
    """One variant must pass all that a lesson does, and others must be found to go with it."""
    for table in tables_for(master):
        try:
            pool = list(prove_pool(master, table, "validate", 2 + seeds, workers))
            class_key(pool, "", workers)
            with tempfile.TemporaryDirectory() as folder:
                build(pool[0].variant.master, Path(folder), workers)
                faults = validate(pool[0].variant.master, Path(folder), workers)
        except UserError as error:
            faults = [str(error)]
        yield from (f"On {table.path.stem}: {fault}" for fault in faults)
