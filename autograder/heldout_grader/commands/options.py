"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Lesson = Annotated[str, typer.Argument(help="A lesson's number or name, or the path of a master.")]
Course = Annotated[Path, typer.Option(help="The course folder.", metavar="DIR", file_okay=False)]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run student code with all of your own rights.")
]
Practice = Annotated[
    bool | None,
    typer.Option(help="Let `check` say what is right. The notebook then holds the answers."),
]
ColabUrl = Annotated[
    str | None,
    typer.Option(
        help="Where you will put the package for Colab, or its folder with a final /. "
        "Without this, students upload it.",
        metavar="ADDRESS",
    ),
]
Personal = Annotated[
    bool | None, typer.Option(help="Draw each student's sample from the id that they type.")
]
FollowThrough = Annotated[
    int | None,
    typer.Option(
        help="What an answer earns if it is right apart from an earlier slip. At first, 100.",
        metavar="PERCENT",
        min=0,
        max=100,
    ),
]
