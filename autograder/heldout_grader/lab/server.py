"""The Jupyter server extension behind page.js."""

from functools import cache
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web

from heldout_grader import course
from heldout_grader.authoring.master import Master, read_master
from heldout_grader.authoring.welcome import welcome_markdown
from heldout_grader.errors import UserError
from heldout_grader.lab.repairing import repair
from heldout_grader.lab.standing import standing
from heldout_grader.student.saved import saved_from

WIDGET = "application/vnd.jupyter.widget-view+json"


@cache
def _masters() -> list[Master]:
    return [read_master(path) for path in course.masters()]


class _Handler(APIHandler):
    @property
    def folder(self) -> Path:
        return Path(self.contents_manager.root_dir).resolve()


class Welcome(_Handler):
    @web.authenticated
    def get(self) -> None:
        found = {m.name: standing(self.folder / f"{m.name}.ipynb") for m in _masters()}
        standings = {name: known for name, known in found.items() if known}
        self.finish({"markdown": welcome_markdown(_masters(), standings)})


class Repair(_Handler):
    @web.authenticated
    def post(self) -> None:
        """The page sends the notebook and saves the result, so that no autosave can undo it."""
        body = self.get_json_body() or {}
        wanted = Path(str(body.get("path", "")))
        saved = saved_from(body.get("notebook"), self.folder / wanted)
        try:
            if not saved or not wanted.name or wanted.anchor or ".." in wanted.parts:
                raise UserError(f"{wanted} is not a notebook in your folder.")
            self.finish(vars(repair(saved)))
        except (UserError, OSError) as error:
            self.finish({"message": str(error)})


def drop_widgets(model: dict[str, Any], **context: Any) -> None:
    """A slider dies with its kernel, so save the text that stands for it, not the slider."""
    if model.get("type") == "notebook":
        for cell in model["content"].get("cells", []):
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(drop_widgets)
    routes = {"welcome": Welcome, "repair": Repair}
    server.web_app.add_handlers(
        ".*$", [(url_path_join(server.base_url, "heldout", n), h) for n, h in routes.items()]
    )
