"""Marking by keyboard, through a killed server, and by an assistant with only a browser."""

import re
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from classroom.course_kit import TINY, Course, command, write

pytestmark = pytest.mark.slow

SCRIPTS = "<script>window.ran = 1</script><img src='none' onerror='window.ran = 1'>"


@contextmanager
def marking(course, port=0):
    arguments = ["mark", "tiny", "--course", course.root, "--no-browser", "--port", port]
    with subprocess.Popen(
        command("heldout_grader", *arguments), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server, re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def test_a_class_is_marked_by_keyboard_and_by_an_assistant(page, tmp_path):
    expect.set_options(timeout=60_000)
    course = Course(tmp_path / "course", "tiny")
    lesson = TINY.replace('["Says so."]', '["Says so (1.5 points).", "Says why (0.5 points)."]')
    course.run("release", lesson=write(tmp_path / "tiny.py", lesson))
    for name in "abcd":
        course.hand_in(name, why=f"Because of {name}. {SCRIPTS}", total=f"total = 1  # {SCRIPTS}")
    course.grade()

    with marking(course) as (server, address):
        assert (
            page.request.post(address.replace("/?token=", "/overview?x="), data="{}").status == 403
        )
        page.goto(address)
        expect(page.locator("#answer")).to_contain_text("Because of")
        page.keyboard.type("1cSay why.")
        for key in ("Escape", "Enter", "f", "q"):
            page.keyboard.press(key)
        expect(page.locator("#notice")).to_have_text("Saved.")
        server.kill()
        server.wait()
        page.keyboard.press("Enter")
        page.keyboard.press("2")
        expect(page.locator("#notice")).to_contain_text("kept in this browser")
        page.goto("about:blank")

    with marking(course, urlsplit(address).port) as (server, address):
        page.goto(address)
        expect(page.locator("#view")).to_contain_text("3 of 4 marked")
        page.get_by_text("Share among").click()
        expect(page.locator("#notice")).to_contain_text("Send each")
        assistant = page.context.new_page()
        assistant.goto((course.root / "grades" / "tiny-share-1.html").as_uri())
        expect(assistant.locator("#answer")).to_contain_text("Not marked yet")
        assistant.keyboard.press("0")
        expect(assistant.locator("#notice")).to_contain_text("Kept in this browser")
        asked = []
        assistant.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
        assistant.reload()
        assert asked == ["beforeunload"]
        expect(assistant.locator("#answer")).to_contain_text("0 of 2")
        with assistant.expect_download() as download:
            assistant.get_by_role("button", name="Save marks").click()
        page.set_input_files("input[type=file]", download.value.path())
        expect(page.locator("#view")).to_contain_text("4 of 4 marked")
        page.get_by_text("A seventh").click()
        page.get_by_text("Accept").click()
        expect(page.locator(".group")).to_contain_text("Given 1 of 1")
        assert page.evaluate("window.ran") is None and assistant.evaluate("window.ran") is None

    rows = course.rows().values()
    assert sorted(row["total"] for row in rows) == ["3.0", "3.5", "4.5", "5.0"]
    assert sum("Say why." in course.feedback(row["student"]) for row in rows) == 2
