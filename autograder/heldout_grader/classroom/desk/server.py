"""Serves the marking page on loopback, and keeps the table, report and feedback up to date."""

import asyncio
import json
import secrets
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tornado import httpserver, netutil, web

from heldout_grader.classroom.desk import sharing, views
from heldout_grader.classroom.desk.marks import Desk
from heldout_grader.classroom.desk.page import page_html
from heldout_grader.classroom.reports.publishing import publish
from heldout_grader.classroom.store.folder import Assignment, sole_use
from heldout_grader.errors import UserError

LOOPBACK = "127.0.0.1"
PUBLISH_SECONDS = 1
WHOLE_CLASS = ""


class Office:
    """The desk as it is now, although `heldout grade` may run while the page is open."""

    def __init__(self, assignment: Assignment) -> None:
        self.token = secrets.token_urlsafe(24)
        self._assignment, self._stamp = assignment, self._last_change(assignment)
        self._desk = Desk(assignment)
        # Whatever a killed server had not yet published is published now.
        self._stale = {WHOLE_CLASS}

    @staticmethod
    def _last_change(assignment: Assignment) -> list[int]:
        places = [assignment.home / "records", assignment.home / "release.json"]
        return [path.stat().st_mtime_ns for path in places if path.exists()]

    @property
    def desk(self) -> Desk:
        if self._stamp != (stamp := self._last_change(self._assignment)):
            self._desk = Desk(Assignment.load(self._assignment.root, self._assignment.name))
            self._stamp = stamp
        return self._desk

    def act(self, action: str, given: dict[str, Any]) -> Any:
        desk = self.desk
        reading: dict[str, Callable[..., Any]] = {
            "overview": views.overview,
            "question": views.question,
            "share": lambda desk, count: list(map(str, sharing.write_shares(desk, min(count, 99)))),
        }
        writing: dict[str, Callable[..., Any]] = {
            each.__name__: each
            for each in (Desk.mark, Desk.settle, Desk.edit_rubric, Desk.rule, Desk.drop, Desk.clear)
        }
        writing["merge"] = lambda desk, text, name: sharing.merge(desk, text.encode(), name)
        result = (reading | writing)[action](desk, **given)
        if action in writing:
            self._stale.add(desk.record(given["handle"]).id if "handle" in given else WHOLE_CLASS)
        return result

    async def publish(self) -> None:
        students, self._stale, assignment = self._stale, set(), self.desk.assignment

        def write() -> None:
            with sole_use(assignment.root):
                publish(assignment, None if WHOLE_CLASS in students else students)

        try:
            if students:
                await asyncio.to_thread(write)
        except UserError as error:
            print(f"The pages will be brought up to date later. {error}", file=sys.stderr)
            self._stale |= students


class _Handler(web.RequestHandler):
    def initialize(self, office: Office) -> None:
        self.office = office

    def prepare(self) -> None:
        self.set_header("Cache-Control", "no-store")
        given = self.get_query_argument("token", "").encode()
        if not secrets.compare_digest(given, self.office.token.encode()):
            self.set_status(403)
            self.finish("Open the address that `heldout mark` printed.")

    def get(self, action: str) -> None:
        self.write(page_html(self.office.desk))

    def post(self, action: str) -> None:
        try:
            self.write({"result": self.office.act(action, json.loads(self.request.body))})
        except UserError as error:
            self.set_status(400)
            self.write({"error": str(error)})


async def serve(assignment: Assignment, port: int, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. It keeps to one port, by which a browser finds unsent marks."""
    office = Office(assignment)
    try:
        sockets = netutil.bind_sockets(port, LOOPBACK)
    except OSError:
        sockets = netutil.bind_sockets(0, LOOPBACK)
    routes = [(r"/(\w*)", _Handler, {"office": office})]
    application = web.Application(routes, log_function=lambda handler: None)
    httpserver.HTTPServer(application, max_body_size=2 * sharing.LARGEST_FILE).add_sockets(sockets)
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *details: loop.call_soon_threadsafe(stopping.set))
    announce(f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={office.token}")
    while not stopping.is_set():
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), PUBLISH_SECONDS)
        await office.publish()
    await office.publish()
