"""The options of `heldout release` that concern a problem set."""

from pathlib import Path
from typing import Annotated

import typer

Table = Annotated[
    str, typer.Option(help="Ask a problem set on this shipped table.", metavar="NAME")
]
Data = Annotated[
    Path | None,
    typer.Option(
        help="Ask a problem set on your own CSV or .xlsx file.", exists=True, dir_okay=False
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option(help="A column of --data to predict. May be repeated.", metavar="COLUMN"),
]
Date = Annotated[str, typer.Option(help="The column of dates in --data.", metavar="COLUMN")]
Group = Annotated[
    str, typer.Option(help="The column of groups in --data, such as stores.", metavar="COLUMN")
]
LeaveOut = Annotated[
    list[str] | None,
    typer.Option(help="A column of --data not to use. May be repeated.", metavar="COLUMN"),
]
Describe = Annotated[
    list[str] | None,
    typer.Option(help='As "price=sale price (euros)". May be repeated.', metavar="COLUMN=TEXT"),
]
Story = Annotated[str, typer.Option(help="What --data is, and who wants it predicted.")]
Row = Annotated[
    str, typer.Option(help='What a row of --data is: "house", or "person/people".', metavar="NOUN")
]
Variants = Annotated[
    int | None,
    typer.Option(help="Versions of each part of a problem set. Default: 30.", min=2, max=500),
]
Redraw = Annotated[
    bool, typer.Option("--redraw", help="Let a released problem set's questions change.")
]
