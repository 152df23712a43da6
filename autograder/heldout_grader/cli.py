"""The `heldout` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys

import typer

from heldout_grader.commands import author, instructor, student
from heldout_grader.errors import UserError

app = typer.Typer(
    help="Held Out: a course in predictive linear models, and its autograder.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (student.lab, student.check, author.build, author.validate, author.book):
    app.command()(command)
for command in instructor.COMMANDS:
    app.command()(command)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
