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


def masters() -> list[Path]:
    return sorted(SOLUTIONS.glob("*.py"))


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
    path = Path(wanted)
    if path.suffix == ".py" and path.is_file():
        return path.resolve()
    if path.suffix == ".py" and path.name != wanted:
        raise UserError(f"There is no file {path}.")
    return SOLUTIONS / f"{match_lesson(wanted, [master.stem for master in masters()])}.py"


def lessons_folder(master: Path) -> Path:
    """Where a master's student copy goes: `lessons`, beside `solutions` or beside the master."""
    home = master.parent
    return (home.parent if home.name == "solutions" else home) / "lessons"
