"""Where the course's own lessons are, in a checkout or an installed package."""

from pathlib import Path

from heldout_grader.errors import UserError

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent.parent
LESSONS = ROOT / "lessons"
# Keys of lessons as they were in earlier releases, for notebooks begun then.
RETIRED = LESSONS / "retired"
KEY_FOLDERS = [LESSONS, RETIRED]
SOLUTIONS = ROOT / "solutions"
WELCOME = "Welcome.ipynb"
# With the name that jupytext has for each format.
MASTER_SUFFIXES = {".py": "py:percent", ".ipynb": "ipynb"}


def problem_sets() -> list[Path]:
    return [*sorted(SOLUTIONS.glob("hw*.py")), *SOLUTIONS.glob("exam.py")]


def masters() -> list[Path]:
    """Of the lessons."""
    return sorted({*SOLUTIONS.glob("*.py")} - {*problem_sets()})


def shipped_names() -> list[str]:
    return [path.stem for path in [*masters(), *problem_sets()]]


def names_a_file(wanted: str) -> bool:
    path = Path(wanted)
    return path.suffix in MASTER_SUFFIXES and (path.is_file() or path.name != wanted)


def match_lesson(wanted: str, names: list[str]) -> str:
    """The one name that a number, a whole name or a part of a name picks out."""
    text = Path(wanted).stem.lower().replace("-", "_").replace(" ", "_")
    exact = [name for name in names if name.lower() == text]
    if text.isdigit():
        found = [name for name in names if name.partition("_")[0] == text.zfill(2)]
    else:
        found = [name for name in names if text in name.lower()]
    if len(exact or found) == 1:
        return (exact or found)[0]
    cause = "matches several lessons" if found else "is not a lesson. Choose from"
    raise UserError(f"'{wanted}' {cause}: {', '.join(found or names) or 'none'}.")


def find_master(wanted: str) -> Path:
    """The master that a number, a name or a path stands for."""
    if not names_a_file(wanted):
        return SOLUTIONS / f"{match_lesson(wanted, shipped_names())}.py"
    if not Path(wanted).is_file():
        raise UserError(f"There is no file {Path(wanted)}.")
    return Path(wanted).resolve()


def lessons_folder(master: Path) -> Path:
    """Where a master's student copy goes: `lessons`, beside `solutions` or beside the master."""
    home = master.parent
    return (home.parent if home.name == "solutions" else home) / "lessons"
