"""A cell as it was handed in, in a notebook or a script."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SubmittedCell:
    """`ids` holds whatever survives of the cell's own id and nbgrader's. A script's statement
    `continues` the one before it.
    """

    source: str
    code: bool
    ids: tuple[str, ...] = ()
    continues: bool = False
