"""The key of a problem set in one course: its secret, its table and its pool of variants."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from heldout_grader.answers.key import Key
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.master import Master
from heldout_grader.classroom.store.folder import OURS, make_private_folder
from heldout_grader.errors import UserError
from heldout_grader.files import write_text
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.class_key import class_key
from heldout_grader.problem_sets.proving import prove_pool
from heldout_grader.problem_sets.tables import Description, Table, shipped_table
from heldout_grader.problem_sets.variants import beside, tables_for
from heldout_grader.texts import digest
from heldout_grader.versioned import read_versioned, write_versioned

USUAL_VARIANTS = 30


@dataclass(frozen=True)
class Dealing:
    """What the instructor asked for. Whatever is not given stays as it was last released."""

    table: Table | None = None
    variants: int | None = None
    redraw: bool = False


AS_BEFORE = Dealing()


def _secret(root: Path) -> str:
    path = root / OURS / "secret"
    if not path.exists():
        make_private_folder(root)
        write_text(path, secrets.token_hex(16))
    return path.read_text(encoding="utf-8")


def _digest(*parts: object) -> str:
    return digest(repr(parts))


def _stored_table(home: Path, stored: dict[str, object]) -> Table:
    if isinstance(description := stored["description"], dict):
        return Table(home / "master" / str(stored["table"]), Description(**description))
    return shipped_table(Path(str(stored["table"])).stem)


@contextmanager
def dealt(
    master: Master, root: Path, personal: bool, asked: Dealing, workers: Workers
) -> Iterator[tuple[Master, Key, list[str]]]:
    """One variant's master, the class's key, and notes. The draws are kept if the block ends well.

    A release again keeps every student's questions, or else is refused.
    """
    home = root / OURS / master.name
    stored = read_versioned(home / "draws.json") if (home / "draws.json").exists() else {}
    table = asked.table or (_stored_table(home, stored) if stored else tables_for(master)[0])
    contents = _digest(table.path.read_bytes().replace(b"\r\n", b"\n"))
    kept = stored["attempts"] if stored.get("contents") == contents and not asked.redraw else []
    earlier = len(stored.get("attempts", []))
    count = (asked.variants or (earlier if earlier > 1 else USUAL_VARIANTS)) if personal else 1
    seed = _digest(_secret(root), master.name)
    with beside(master, table) as staged:
        pool = list(prove_pool(staged, table, seed, count, workers, kept))
        choices = _digest(contents, [proven.variant.choices for proven in pool])
        changed = stored.get("choices", choices) != choices
        if changed and not asked.redraw:
            raise UserError(
                f"This would give students other questions than the {master.name} that is already "
                "released, so their work would be marked wrong. If nobody has begun, add --redraw "
                "and hand out the new notebook."
            )
        first = pool[0].variant.master
        key = (
            class_key(pool, _digest(seed, choices), workers)
            if personal
            else build_key(first, workers)
        )
        yield first, key, ["The questions have changed. Hand out the new notebook."] * changed
    draws = {
        "table": table.path.name,
        "description": None if table.is_shipped else asdict(table.description),
        "contents": contents,
        "attempts": [proven.attempt for proven in pool],
        "choices": choices,
    }
    write_versioned(home / "draws.json", draws)
