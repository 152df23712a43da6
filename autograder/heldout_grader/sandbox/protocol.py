"""The limits on one notebook, and the steps and results that pass to and from a worker."""

from dataclasses import dataclass, field
from typing import Any

from heldout_grader.files import MEGABYTE


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 30
    notebook_seconds: float = 180
    memory_bytes: int = 2048 * MEGABYTE
    disk_bytes: int = 256 * MEGABYTE
    files: int = 2000
    cell_output_characters: int = 30_000
    cell_figures: int = 6
    message_bytes: int = 16 * MEGABYTE
    notebook_output_bytes: int = 8 * MEGABYTE


@dataclass(frozen=True)
class Step:
    """Either a cell of `code`, or a `call` of "module:function" on the namespace and `arguments`.

    Results and figures are rendered only for a cell that is `shown`. Figures stay open after a
    step whose cell `goes_on`. If the code has to be stopped, its `fallback` runs in its place.
    """

    code: str = ""
    shown: bool = False
    call: str = ""
    arguments: tuple[Any, ...] = ()
    goes_on: bool = False
    fallback: str = ""


@dataclass(frozen=True)
class Output:
    """`kind` is stdout, stderr, text, html, png (in base64) or error. HTML is not yet sanitised."""

    kind: str
    content: str


@dataclass(frozen=True)
class StepResult:
    """`stopped` says why the worker had to be ended during this step, if it was.

    `passed_over` is the error of a statement that may well work on the student's own computer.
    """

    outputs: list[Output] = field(default_factory=list)
    value: Any = None
    cut: bool = False
    passed_over: str = ""
    stopped: str = ""

    @property
    def error(self) -> str:
        errors = (output.content for output in self.outputs if output.kind == "error")
        return self.stopped or next(errors, "")
