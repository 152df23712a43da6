"""The steps of the Dockerfile and of the grading workflow, run without Docker or GitHub."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from classroom.course_kit import SANDBOX, TINY, Course, write
from heldout_grader import course

pytestmark = pytest.mark.skipif(not SANDBOX, reason="these steps run on Linux")
WORKFLOW = yaml.safe_load((course.ROOT / ".github/workflows/grade.yml").read_text("utf-8"))
SCRIPTS = [step["run"] for step in WORKFLOW["jobs"]["grade"]["steps"] if "run" in step]


def shell(script, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def copy_what_docker_would(folder):
    folder.mkdir(parents=True)
    for name in re.findall(r"(?m)^!(.*)", (course.ROOT / ".dockerignore").read_text("utf-8")):
        source = course.ROOT / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / name)


def release_and_collect(desk, master):
    stats = Course(desk / "my stats", "tiny")
    stats.run("release", lesson=write(master, TINY))
    with zipfile.ZipFile(desk / "download (1).zip", "w") as download:
        download.writestr("ada.ipynb", stats.paper().text)
        download.writestr("bo.ipynb", stats.paper(double="double = size * 3").text)
    write(desk / "class list.csv", "Student\nada\nbo\ncy\n")
    master.unlink()
    return stats


def scores(stats):
    return {student: row["score"] for student, row in stats.rows().items()}


@pytest.mark.parametrize("private, cause", [("false", "is public"), ("true", "not a course")])
def test_the_workflow_needs_a_private_repository_with_the_course_folder(private, cause, tmp_path):
    with pytest.raises(AssertionError, match=cause):
        shell(SCRIPTS[0], tmp_path, PRIVATE=private, COURSE="classes/stats")


@pytest.mark.slow
def test_the_workflow_commits_the_marks(tmp_path):
    copy_what_docker_would(desk := tmp_path / "desk")
    for name in (".gitignore", ".gitattributes"):
        shutil.copy(course.ROOT / name, desk)
    stats = release_and_collect(desk / "classes", tmp_path / "tiny.py")
    push = """git init -q -b main --bare ../remote && git init -q -b main && git add -A
        git -c user.name=test -c user.email=test@example.com commit -qm Class
        git remote add origin ../remote && git push -qu origin main && git clone ../remote ../runner
    """
    shell(push, desk)
    inputs = {"LESSON": "tiny", "COURSE": "classes/my stats", "PRIVATE": "true"}
    inputs["DOWNLOAD"] = "classes/download (1).zip"
    assert {*inputs, "ROSTER"} == WORKFLOW["jobs"]["grade"]["env"].keys()
    for roster in ("", "classes/class list.csv"):
        for script in SCRIPTS:
            shell(script, tmp_path / "runner", **inputs, ROSTER=roster)
    shell("git pull -q", desk)
    assert scores(stats) == {"ada": "3.0", "bo": "1.0", "cy": ""}
    assert "That is triple" in stats.feedback("bo")
    shutil.rmtree(tmp_path / "runner")


@pytest.mark.slow
def test_the_dockerfile_grades(tmp_path):
    text = (course.ROOT / "Dockerfile").read_text("utf-8").replace("\\\n", "")
    text = text.replace("/opt/", f"{tmp_path}/opt/")
    step = dict(re.findall(r"(?m)^([A-Z]+) (.*)", text))
    variables = dict(setting.split("=") for setting in step["ENV"].split())
    copy_what_docker_would(Path(step["COPY"].removeprefix(". ")))
    shell(step["RUN"], tmp_path, **variables)
    stats = release_and_collect(tmp_path / "class", tmp_path / "tiny.py")
    command = [*json.loads(step["ENTRYPOINT"]), "grade", "tiny", "download (1).zip"]
    shell(shlex.join([*command, "--course", "my stats"]), tmp_path / "class", **variables)
    assert scores(stats) == {"ada": "3.0", "bo": "1.0"}
    shutil.rmtree(tmp_path / "opt")
