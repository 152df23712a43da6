"""Marking in formgrader, with a submission that tries to run scripts there."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from classroom.course_kit import TINY, Course, read_csv, write

pytestmark = pytest.mark.slow

SCRIPTS = "<script>window.ran = 1</script><img src='none' onerror='window.ran = 1'>"
# Debian's libjs-mathjax. Formgrader's page asks a public site for the same version 2.
MATHJAX = Path("/usr/share/javascript/mathjax")
MATHS = r"From $14k-$48k, as $x^2$ shows. $\href{javascript:window.ran=1}{y}$ \(z\) $$\frac{$$"


def serve_mathjax(route):
    name = urlsplit(route.request.url).path.partition("/mathjax/")[2].partition("/")[2]
    if name == "latest.js":  # MathJax reads its settings from a tag that bears its own name.
        address = route.request.url.replace(name, "MathJax.js")
        route.fulfill(body=f"document.write('<script src={address}></script>')")
    else:
        route.fulfill(path=MATHJAX / name)


def scripts_ran(page):
    page.wait_for_load_state("load")
    page.wait_for_timeout(500)
    return page.evaluate("window.ran") == 1


def test_a_manual_mark_reaches_the_export_and_no_script_runs(page, jupyter_server, tmp_path):
    if not MATHJAX.is_dir():
        pytest.skip("libjs-mathjax is not installed")
    page.route(lambda url: url.startswith("https:"), lambda route: route.abort())
    page.route(lambda url: "/mathjax/" in url and url.startswith("https:"), serve_mathjax)
    page.goto(write(tmp_path / "control.html", SCRIPTS).as_uri())
    assert scripts_ran(page)

    course = Course(tmp_path / "course", "tiny")
    course.run("release", lesson=write(tmp_path / "tiny.py", TINY))
    shown = f"from IPython.display import HTML\ntotal = 1  # {SCRIPTS}\nHTML({SCRIPTS!r})"
    course.hand_in("00123", total=shown, why=f"Because. {MATHS} {SCRIPTS}")
    course.grade()

    lab = [sys.executable, "-m", "jupyterlab", "--allow-root"]
    with jupyter_server(lab, cwd=course.root) as address:
        page.goto(address)
        formgrader = f"http://{urlsplit(address).netloc}/formgrader"
        listing = f"{formgrader}/api/submitted_notebooks/tiny/tiny?{urlsplit(address).query}"
        (submission,) = page.request.get(listing).json()
        page.goto(f"{formgrader}/submissions/{submission['id']}/", wait_until="networkidle")
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        # The lesson's own formula shows that MathJax ran, and it took up nothing else.
        assert page.evaluate("MathJax.Hub.getAllJax().map(jax => jax.originalText)") == ["2s"]
        assert "Because. From $14k-$48k, as" in page.inner_text("body")
        assert page.locator(".tex2jax_ignore math msup").count() == 1
        assert page.locator(".tex2jax_ignore [href]").count() == 0
        assert not scripts_ran(page)
        with page.expect_response(lambda r: r.request.method == "PUT" and "/grade/" in r.url):
            page.fill("input#why", "1.5")
            page.press("input#why", "Tab")

    gradebook = write(tmp_path / "gradebook.csv", "Username,tiny\n00123,\n")
    course.run("export", "--into", gradebook)
    assert read_csv(course.root / "grades" / "tiny-upload.csv") == [
        {"Username": "00123", "tiny": "3.5"}
    ]
    for path in (course.assignment.feedback("00123"), course.assignment.report):
        page.goto(path.as_uri())
        assert "Tiny sums" in page.inner_text("body")
        assert not scripts_ran(page)
