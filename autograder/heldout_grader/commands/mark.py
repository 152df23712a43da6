"""`heldout mark`."""

from pathlib import Path
from typing import Annotated

import typer

from heldout_grader.commands.options import Course, Lesson
from heldout_grader.commands.printing import publish_and_report, say, say_list


def mark(
    lesson: Lesson,
    course: Course,
    share: Annotated[
        int | None,
        typer.Option(help="Write a page for each of this many assistants instead.", min=1, max=99),
    ] = None,
    merge: Annotated[
        list[Path] | None,
        typer.Option(help="Enter an assistant's marks instead. May be repeated.", dir_okay=False),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[int, typer.Option(help="The port to try.", min=0, max=65535)] = 8877,
) -> None:
    """Mark written answers by rubric, and rule on groups of wrong ones, in your browser."""
    import asyncio
    import webbrowser

    from heldout_grader.classroom.desk import server, sharing
    from heldout_grader.classroom.desk.marks import Desk
    from heldout_grader.classroom.store.folder import Assignment, sole_use
    from heldout_grader.files import write_text

    assignment = Assignment.find(course, lesson)
    if merge:
        desk = Desk(assignment)
        with sole_use(course):
            for path in merge:
                with path.open("rb") as file:
                    say(sharing.merge(desk, file.read(sharing.LARGEST_FILE + 1), path.name))
            publish_and_report(assignment)
    if share:
        pages = sharing.write_shares(Desk(assignment), share)
        say_list("Send each assistant one of these", map(str, pages))
    if share or merge:
        return

    def announce(address: str) -> None:
        print(f"Mark at {address}\nEach mark is saved at once. Press Ctrl-C to stop.", flush=True)
        if browser:
            # By way of a private file, since other users can read a browser's command line.
            door = assignment.home / "mark.html"
            write_text(door, f'<meta http-equiv="refresh" content="0;url={address}">')
            webbrowser.open(door.resolve().as_uri())

    asyncio.run(server.serve(assignment, port, announce))
