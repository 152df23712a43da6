"""Bind the pages into a site that needs no network to build or to read."""

import io
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from heldout_grader.authoring.master import Master
from heldout_grader.authoring.welcome import INTRODUCTION, course_map
from heldout_grader.book.downloads import write_downloads
from heldout_grader.book.pages import Page
from heldout_grader.errors import UserError
from heldout_grader.files import write_text

MARKER = ".heldout-book"
SETTINGS = {
    "extensions": ["myst_parser", "heldout_grader.book.mathml"],
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": [str(Path(__file__).with_name("static"))],
    "html_css_files": ["book.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "suppress_warnings": ["myst.header", "myst.xref_missing"],
}


def require_sphinx() -> None:
    if not all(map(find_spec, ["sphinx", "myst_parser", "furo"])):
        raise UserError(
            "The book needs Sphinx, which is not installed. In Held Out's folder, run "
            '`python start.py book`, or `pip install ".[book]"` and then this command again.'
        )


def require_free(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise UserError(f"{folder} holds other files. Choose a new folder with --out.")


def _index(masters: list[Master], title: str) -> str:
    contents = "\n".join(["```{toctree}", ":hidden:", *(master.name for master in masters), "```"])
    return "\n\n".join([f"# {title}", INTRODUCTION, course_map(masters, ".md"), contents])


def write_site(
    pages: list[tuple[Master, Page]], folder: Path, instructor: bool, colab_url: str
) -> Path:
    from sphinx.application import Sphinx

    title = "Held Out: instructor's edition" if instructor else "Held Out"
    with tempfile.TemporaryDirectory() as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        write_text(source / "index.md", _index([master for master, _ in pages], title))
        for master, page in pages:
            write_text(source / f"{master.name}.md", page.text)
            for name, image in page.images.items():
                (source / name).write_bytes(image)
        settings = {**SETTINGS, "project": title, "html_title": title}
        warnings = io.StringIO()
        cache = Path(scratch, "cache")
        Sphinx(source, None, site, cache, "html", settings, None, warnings).build()
        print(warnings.getvalue(), end="")
        write_downloads([(master, page.key) for master, page in pages if page.key], site, colab_url)
        # An earlier edition's files go, so that none of its solutions is left behind.
        if (folder / MARKER).exists():
            earlier = (folder / MARKER).read_text(encoding="utf-8").splitlines()
            for name in earlier:
                (folder / name).unlink(missing_ok=True)
        written = sorted(p.relative_to(site).as_posix() for p in site.rglob("*") if p.is_file())
        write_text(site / MARKER, "\n".join(written))
        shutil.copytree(site, folder, dirs_exist_ok=True)
    return folder / "index.html"
