"""The `heldout` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import sys

import typer

from heldout_grader.commands import (
    author,
    check,
    demo,
    export,
    grade,
    gradescope,
    lab,
    late,
    mark,
    problem_sets,
    release,
)
from heldout_grader.errors import UserError

app = typer.Typer(
    help="Held Out: a course in predictive linear models, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    lab.lab,
    lab.repair,
    check.check,
    problem_sets.practice,
    problem_sets.copy,
    author.build,
    author.validate,
    author.book,
    release.release,
    problem_sets.solution,
    grade.grade,
    mark.mark,
    late.late,
    export.export,
    gradescope.gradescope,
    demo.demo,
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file would get a code page that lacks ✓ and many names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
