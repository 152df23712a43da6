"""The package that brings a notebook's checker and data to Colab, and the cell that unpacks it."""

import base64
import hashlib
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

import heldout
import heldout_grader
from heldout.datasets import DATA_FOLDER
from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import setup_source
from heldout_grader.authoring.notebooks import Notebook
from heldout_grader.errors import UserError
from heldout_grader.files import replacing
from heldout_grader.roles import Role

# Named one by one, because an installed copy of the grader also holds every solution.
STUDENTS_PARTS = ["analysis", "answers", "student"]

# It runs no installer, so it cannot replace any of Colab's packages. Grading knows the block by
# its first three lines, and it has no blank line, at which an exported script could be cut.
FIRST_CELL = """\
# @title Run this cell first
try:
    import heldout_grader
except ModuleNotFoundError:  # As on Colab: unpack the package that came with this notebook.
    def _unpack(name, address, lesson):
        import glob, os, shutil, sys, tempfile, urllib.request, zipfile
        def packages():  # A browser may have added "(1)" to the name.
            return list(filter(zipfile.is_zipfile, glob.glob(name.removesuffix(".whl") + "*")))
        if address and not packages():
            try:
                with urllib.request.urlopen(address, timeout=60) as reply, open(name, "wb") as file:
                    shutil.copyfileobj(reply, file)
                zipfile.ZipFile(name).close()
            except Exception as error:
                print(f"The package did not come from {{address}}: {{error}}")
        if "google.colab" in sys.modules and not packages():
            from google.colab import files
            print(f"Choose {{name}}, which came with this notebook.")
            files.upload()
        if not packages():
            raise RuntimeError(f"This notebook needs {{name}} beside it.") from None
        home = tempfile.mkdtemp(prefix="heldout-")
        shutil.unpack_archive(max(packages(), key=os.path.getmtime), home, "zip")
        sys.path.append(home)
        if os.path.isdir(own := os.path.join(home, "heldout_files", lesson)):
            copy_new = lambda source, target: os.path.exists(target) or shutil.copy(source, target)
            shutil.copytree(own, ".", copy_function=copy_new, dirs_exist_ok=True)
    _unpack({name}, {address}, {lesson})

"""


def package_name(label: str) -> str:
    """A wheel, because Safari would unpack a zip, and a grader would look for work inside it."""
    return f"heldout_{re.sub(r'[^a-z0-9]+', '_', label.lower()).strip('_')}-1-py3-none-any.whl"


def require_address(address: str) -> None:
    if address and not re.fullmatch(r"https?://[!-~]+", address):
        raise UserError(
            f"--colab-url needs a web address, such as https://example.edu/stats/, not {address!r}."
            " Copy it from your browser's address bar."
        )


def travelling(key: Key, name: str, address: str = "", sealed: bool = False) -> Key:
    """`key` with a first cell that holds it, and finds the package `name` at `address`."""
    if address.endswith("/") and not urlsplit(address).query:
        address += name
    texts = {"name": name, "address": address, "lesson": key.lesson}
    block = FIRST_CELL.format_map({field: json.dumps(text) for field, text in texts.items()})
    packed = (key.without_answers() if sealed else key).to_text()
    return key.with_source(Role.SETUP, lambda _: block + setup_source(key.lesson, key.id, packed))


def fold_first_cell(notebook: Notebook) -> None:
    """JupyterLab and Colab then show one line in place of the code and the packed key."""
    for cell in notebook["cells"]:
        if cell["id"] == "heldout-setup":
            cell["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}


def _files_in(folder: Path, packed_as: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in (inside := path.relative_to(folder)).parts:
            yield f"{packed_as}/{inside.as_posix()}", path


def _members(files: Mapping[str, Mapping[str, Path]]) -> dict[str, Path]:
    grader = Path(heldout_grader.__path__[0])
    members = dict(_files_in(Path(heldout.__path__[0]), "heldout"))
    members |= dict(_files_in(DATA_FOLDER, "heldout/data"))
    members |= {f"heldout_grader/{path.name}": path for path in sorted(grader.glob("*.py"))}
    for part in STUDENTS_PARTS:
        members |= dict(_files_in(grader / part, f"heldout_grader/{part}"))
    for lesson, own in files.items():
        members |= {f"heldout_files/{lesson}/{name}": path for name, path in own.items()}
    # The scripts beside the tables include the recipes of the simulated ones.
    return {n: path for n, path in members.items() if not re.fullmatch(r"heldout/data/.*\.py", n)}


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f'"{name}",sha256={digest},{len(content)}\n'


def write_package(path: Path, files: Mapping[str, Mapping[str, Path]]) -> None:
    """The library, its tables, the checker, and by lesson the `files` that go beside a notebook."""
    contents = {name: source.read_bytes() for name, source in _members(files).items()}
    project, version, *_ = path.name.split("-")
    about = f"{project}-{version}.dist-info"
    for name, text in {
        "METADATA": f"Metadata-Version: 2.1\nName: {project}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }.items():
        contents[f"{about}/{name}"] = text.encode()
    listing = "".join(_record(*member) for member in contents.items()) + f"{about}/RECORD,,\n"
    contents[f"{about}/RECORD"] = listing.encode()
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as package:
        for name, content in contents.items():
            package.writestr(name, content, zipfile.ZIP_DEFLATED, compresslevel=3)
