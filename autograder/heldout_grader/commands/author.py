"""Commands for whoever writes lessons."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from heldout_grader import course
from heldout_grader.commands.options import ColabUrl, Practice
from heldout_grader.roles import Role

if TYPE_CHECKING:
    from heldout_grader.authoring.master import Master
    from heldout_grader.marking.workers import Workers

Result = TypeVar("Result")
Lessons = Annotated[
    list[str] | None,
    typer.Argument(help="Numbers, names or paths of masters. Default: the whole course."),
]


def for_each_lesson(
    lessons: list[str] | None, work: "Callable[[Master, Workers], Result]"
) -> "Iterator[tuple[Master, Result]]":
    from concurrent.futures import ThreadPoolExecutor

    from heldout_grader.marking.workers import Workers
    from heldout_grader.sandbox.pool import cores

    paths = list(map(course.find_master, lessons)) if lessons else course.masters()
    # The workers end first, so that an interrupted command does not wait for its threads.
    with ThreadPoolExecutor(cores()) as pool, Workers(sandbox=False) as workers:
        from heldout_grader.authoring.master import read_master

        masters = list(map(read_master, paths))
        yield from zip(
            masters, pool.map(lambda master: work(master, workers), masters), strict=True
        )


def build(
    lessons: Lessons = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write DIR/lessons, and executed DIR/solutions, instead.", metavar="DIR"),
    ] = None,
) -> None:
    """Generate the student notebooks and their keys from the masters."""

    def work(master: "Master", workers: "Workers") -> str:
        from heldout_grader.authoring.build import build

        folder = out / "lessons" if out else course.lessons_folder(master.path)
        key = build(master, folder, workers, solved=out and out / "solutions")
        return f"{len(key.checked)} checked and {len(key.written)} written exercises in {folder}"

    built = []
    for master, summary in for_each_lesson(lessons, work):
        print(f"{master.name}: {summary}", flush=True)
        built.append(master)
    if not lessons:
        from heldout_grader.authoring.welcome import write_welcome

        write_welcome(built, out / "lessons" if out else course.LESSONS)


def book(
    lessons: Lessons = None,
    out: Annotated[Path, typer.Option(help="The site's folder.", metavar="DIR")] = Path("book"),
    instructor: Annotated[
        bool, typer.Option("--instructor", help="Include solutions, rubrics and teaching notes.")
    ] = False,
    practice: Practice = None,
    colab_url: ColabUrl = None,
) -> None:
    """Render the course as a static site, with executed figures and notebooks to download."""
    from heldout_grader.authoring.colab import require_address
    from heldout_grader.book.pages import lesson_page
    from heldout_grader.book.site import require_free, require_sphinx, write_site

    require_sphinx()
    require_free(out)
    require_address(colab_url or "")
    pages = for_each_lesson(
        lessons, lambda master, workers: lesson_page(master, workers, instructor, practice)
    )
    index = write_site(written := list(pages), out, instructor, colab_url or "")
    if any(page.key and page.key.checked[0].reference for _, page in written):
        print(
            f"Notebooks in {out / 'notebooks'} hold their answers. --no-practice leaves them out."
        )
    print(f"Open {index}")


def validate(
    lessons: Lessons = None,
    seeds: Annotated[int, typer.Option(help="Also try this many personal seeds.", min=0)] = 0,
) -> None:
    """Prove that the lessons and problem sets are sound. Exits with 1 if one is not."""

    def work(master: "Master", workers: "Workers") -> list[str] | str:
        from heldout_grader.authoring.master_run import LessonUnavailable
        from heldout_grader.authoring.validate import validate, validate_seeds
        from heldout_grader.errors import UserError
        from heldout_grader.problem_sets.validating import validate_set
        from heldout_grader.student import personal_seed

        if master.is_problem_set:
            return list(validate_set(master, seeds, workers))
        try:
            faults = validate(master, course.lessons_folder(master.path), workers)
        except LessonUnavailable as reason:
            return str(reason)
        except UserError as error:
            return [str(error)]
        if any(cell.role == Role.SEED for cell in master.cells):
            drawn = [personal_seed(f"student{number}") for number in range(seeds)]
            faults += validate_seeds(master, drawn, workers)
        return faults

    sound = True
    for master, faults in for_each_lesson(lessons or course.shipped_names(), work):
        if isinstance(faults, str):
            print(f"skipped  {faults}")
            continue
        print(f"{'FAILED' if faults else 'ok':9}{master.name}", *faults, sep="\n  - ", flush=True)
        sound &= not faults
    if not sound:
        raise typer.Exit(1)
