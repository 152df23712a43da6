import io
import json
import os
import re
import stat
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from heldout_grader.authoring.derive import setup_source
from heldout_grader.classroom.intake import archives
from heldout_grader.classroom.intake.collecting import collect
from heldout_grader.errors import UserError

LESSON = "05_lasso"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def from_zip(tmp_path, files):
    (tmp_path / "download.zip").write_bytes(zipped(files))
    return collect([tmp_path / "download.zip"], LESSON)


def from_folder(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / "download" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return collect([tmp_path / "download"], LESSON)


def from_wrapped_zip(tmp_path, files):
    return from_zip(tmp_path, {f"week 5/{name}": content for name, content in files.items()})


@pytest.fixture(params=[from_zip, from_folder, from_wrapped_zip])
def take(request, tmp_path):
    return lambda files: request.param(tmp_path, files)


def best(intake):
    return {s.id: s.candidates[0].read().decode() for s in intake.submissions if s.candidates}


def test_canvas(take):
    intake = take(
        {
            "exampleada_101_9001_05_lasso-1.ipynb": "older",
            "exampleada_101_9002_05_lasso.ipynb": "newer",
            "exampleada_LATE_102_9003_05_lasso.ipynb": "namesake",
            "LATE_anon_aB3x9_9004_05_lasso.ipynb": "anonymous",
            "samplebo_103_link.html": "link",
            "emailed.ipynb": "?",
        }
    )
    assert intake.layout == "canvas"
    assert best(intake) == {
        "101": "newer",
        "102": "namesake",
        "103": "link",
        "anon_aB3x9": "anonymous",
    }
    assert [s.late for s in intake.submissions] == [False, True, False, True]
    assert intake.submissions[0].identifiers == {"canvas": "101"}
    assert intake.submissions[0].feedback_name == "exampleada_101_9002_feedback.html"
    assert intake.strays == ("emailed.ipynb belongs to no student.",)


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle(take, joint):
    intake = take(
        {
            f"Zoë 李_71_assignsubmission_file{joint}05_lasso.ipynb": "a",
            f"Zoë 李_72_assignsubmission_file{joint}05_lasso.ipynb": "b",
        }
    )
    assert (intake.layout, best(intake)) == ("moodle", {"71": "a", "72": "b"})
    assert intake.submissions[0].name == "Zoë 李"
    assert (
        intake.submissions[0].feedback_name
        == f"Zoë 李_71_assignsubmission_file{joint}feedback.html"
    )


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_with_underscores_and_attempts(take, receipts):
    files = {
        "Lab_5_a_ex_attempt_2026-10-09-10-00-00_05_lasso.ipynb": "first",
        "Lab_5_a_ex_attempt_2026-10-10-23-15-02_05_lasso.py": "second",
        "Lab_5_00123_attempt_2026-10-08-09-00-00_05_lasso.ipynb": "zeros",
    }
    if receipts:
        files["Lab_5_a_ex_attempt_2026-10-10-23-15-02.txt"] = "Name: Ada Example (a_ex)\r\nFiles:"
    intake = take(files)
    assert best(intake) == {"00123": "zeros", "a_ex": "second"}
    ada = intake.submissions[1]
    assert ada.name == ("Ada Example" if receipts else "a_ex")
    assert ada.timestamp == datetime(2026, 10, 10, 23, 15, 2)
    assert [c.timestamp.day for c in ada.candidates] == [10, 9]
    assert "2 attempts" in ada.notes[0]


def test_brightspace(take):
    intake = take(
        {
            "10001-500001 - Ada Example-Smith - Oct 9, 2025 922 PM/a.ipynb": "first",
            "10001-500001 - Ada Example-Smith - Oct 10, 2025 1222 AM/a.ipynb": "second",
            "10002-500001 - Bo Sample - 10 okt. 2025 1022/a.ipynb": "bo",
            "index.html": "",
        }
    )
    ada, bo = intake.submissions
    assert (best(intake), intake.strays) == ({"10001": "second", "10002": "bo"}, ())
    assert (ada.name, ada.timestamp) == ("Ada Example-Smith", datetime(2025, 10, 10, 0, 22))
    assert ada.feedback_name.endswith("Oct 10, 2025 1222 AM/feedback.html")
    assert bo.timestamp is None
    assert "could not be read" in bo.notes[0]


def test_nbgrader(take):
    intake = take(
        {
            "ada/05_lasso/05_lasso.ipynb": "ada",
            "ada/05_lasso/timestamp.txt": "2026-10-09 22:00:00.123456 UTC",
            "ada/05_lasso/submission_secret.txt": "abc\n",
            "ada/04_step/04_step.ipynb": "another lesson",
            "bo/04_step/04_step.ipynb": "another lesson",
            "cy/05_lasso/timestamp.txt": "2026-10-09 22:00:00.000000 PDT",
        }
    )
    ada, cy = intake.submissions
    assert (intake.layout, best(intake), intake.strays) == ("nbgrader", {"ada": "ada"}, ())
    assert (ada.timestamp, ada.secret) == (datetime(2026, 10, 9, 22, 0, 0, 123456, UTC), "abc")
    assert (cy.timestamp, cy.problem) == (datetime(2026, 10, 9, 22), "No file was handed in.")


def test_plain_files_renamed_nested_and_cluttered(take):
    intake = take(
        {
            "00123.ipynb": "zeros",
            "ada.ipynb": "older",
            "ada (1).ipynb": "newer",
            "ada.r.ipynb.json": "dotted",
            "student-1.py": "one",
            "student-2.pdf": "two",
            "bo/a.html": "page",
            "bo/a.py": "script",
            "bo/deep/z.ipynb": "notebook",
            "bo/.ipynb_checkpoints/05_lasso-checkpoint.ipynb": "clutter",
            "__MACOSX/._ada.ipynb": "clutter",
            "cy.zip": zipped({"in.zip": zipped({"x/05_lasso.ipynb": "nested"})}),
            "roster.csv": "",
        }
    )
    assert best(intake) == {
        "00123": "zeros",
        "ada": "newer",
        "ada.r": "dotted",
        "bo": "notebook",
        "cy": "nested",
        "student-1": "one",
        "student-2": "two",
    }
    assert [c.kind for c in intake.submissions[3].candidates] == ["notebook", "script", "other"]
    assert intake.strays == ("roster.csv belongs to no student.",)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["ada/05_lasso.ipynb"], ["ada"]),
        (["ada/05_lasso.ipynb", "ada/scratch.ipynb"], ["ada"]),
        ([f"lab/{LESSON}_{n}.ipynb" for n in (101, 102)], [f"{LESSON}_101", f"{LESSON}_102"]),
        (["submissions/ada.ipynb"], ["ada"]),
        (["download/05_lasso.ipynb"], ["download"]),
        ([f"week/{name}.ipynb" for name in (LESSON, *"abc")], [LESSON, *"abc"]),
        (["ada/lab_1_2_x.ipynb", "bo/lab_1_2_x.ipynb"], ["ada", "bo"]),
        (["ada_2026_10_x.ipynb", "bo_2026_10_x.ipynb"], ["ada_2026_10_x", "bo_2026_10_x"]),
        ([f"{who}/hw_10{n}_1_x.ipynb" for who in "abc" for n in (1, 2)], [*"abc"]),
        (["hw_1_101_ada.ipynb", "hw_1_102_bo.ipynb"], ["hw_1_101_ada", "hw_1_102_bo"]),
        (["ada_101_9001_x.ipynb", "ada_101_9002_y.ipynb"], ["101"]),
        (["05_lasso.ipynb", "05_lasso (1).ipynb"], ["05_lasso", "05_lasso (1)"]),
    ],
)
def test_lookalikes_keep_their_students(tmp_path, names, students):
    assert list(best(from_zip(tmp_path, dict.fromkeys(names, "")))) == students


def notebook(lesson, author=""):
    return json.dumps({"cells": [{"source": setup_source(lesson, "0")}], "author": author})


@pytest.mark.parametrize("friday", ["efg", "z"])
@pytest.mark.parametrize(
    "pattern", ["{}/{}.ipynb", "{}/{}/05_lasso.ipynb", "{}/in/{}.ipynb", "{}/x_10{}_9_x.ipynb"]
)
def test_a_folder_of_sections_is_refused(take, pattern, friday):
    sections = {"Monday": "abcde", "Friday": friday}
    files = {pattern.format(d, n): notebook(LESSON) for d in sections for n in sections[d]}
    with pytest.raises(UserError, match=r'"Monday".* name both'):
        take(files)


def test_a_folder_of_zipped_sections_is_refused(take):
    sections = {"Monday.zip": "abc", "Friday.zip": "cd"}
    files = {d: zipped({f"{n}.ipynb": notebook(LESSON) for n in sections[d]}) for d in sections}
    with pytest.raises(UserError, match="name both"):
        take(files)


def test_layout_settles_a_doubt(tmp_path):
    names = ["ada/a1.ipynb", "ada/a2.ipynb", "bo_101_9001_x.ipynb"]
    with pytest.raises(UserError, match=r"as plain \(ada\) and as canvas \(bo_101.*--layout"):
        from_folder(tmp_path, dict.fromkeys(names, notebook(LESSON)))
    sources = [tmp_path / "download"]
    assert list(best(collect(sources, LESSON, "plain"))) == ["ada", "bo_101_9001_x"]
    assert list(best(collect(sources, LESSON, "canvas"))) == ["101"]
    for layout, cause in {"moodle": "as moodle names", "sakai": "Choose from canvas"}.items():
        with pytest.raises(UserError, match=cause):
            collect(sources, LESSON, layout)


def test_two_systems_in_one_download_are_refused(take):
    names = ["Ada_7_assignsubmission_file/x.ipynb", "L_bo_attempt_2026-10-09-10-00-00_x.ipynb"]
    with pytest.raises(UserError, match=r"as blackboard .* and as moodle"):
        take(dict.fromkeys(names, ""))


def test_several_downloads_join_an_lms_id_and_part_namesakes(tmp_path):
    downloads = {
        "first": {"a_101_9002_x.ipynb": "later"},
        "second": {"a_101_9001_x.ipynb": "earlier", "b_102_9003_x.ipynb": "b"},
        "Monday": {"ada.ipynb": "one", "20260001.ipynb": "old"},
        "Friday": {"Ada.ipynb": "another", "20260001.ipynb": "new"},
    }
    for name, files in downloads.items():
        (tmp_path / f"{name}.zip").write_bytes(zipped(files))
    assert best(collect([tmp_path / f"{name}.zip" for name in downloads], LESSON)) == {
        **{"101": "later", "102": "b", "20260001": "new"},
        **{"ada": "one", "Ada (Friday)": "another"},
    }


@pytest.mark.parametrize("name", ["v{n}.ipynb", "hw_2026100{n}_1030_a.ipynb", "IMG_10{n}_1_1.jpg"])
def test_students_drafts_and_pictures_are_no_section(take, name):
    files = {f"{who}/{name.format(n=n)}": notebook(LESSON) for who in "xyz" for n in range(5)}
    assert list(best(take({**files, **{f"{who}/hw.ipynb": "" for who in "xyz"}}))) == [*"xyz"]


def test_one_students_drafts_do_not_stop_a_class(take):
    names = ["x/draft.ipynb", "x/final.ipynb", "y/hw.ipynb", "z.ipynb"]
    assert list(best(take(dict.fromkeys(names, notebook(LESSON))))) == [*"xyz"]


def test_a_students_folder_of_many_notebooks_is_no_section(take):
    lessons = ["01_a", "02_b", "03_c", "04_d", LESSON]
    files = {f"{who}/{who}_{name[:2]}.ipynb": notebook(name) for who in "xy" for name in lessons}
    assert list(best(take(files))) == ["x", "y"]
    copies = {f"{who}/{LESSON} ({n}).ipynb": notebook(LESSON) for who in "xy" for n in range(5)}
    assert list(best(take(copies))) == ["x", "y"]


@pytest.mark.parametrize("name", ["ada.ipynb", "ada.json"])
def test_single_file(tmp_path, name):
    (tmp_path / name).write_text("work")
    assert best(collect([tmp_path / name], LESSON)) == {"ada": "work"}


def test_one_bad_file_is_one_students_problem(tmp_path):
    link = zipfile.ZipInfo("link/a.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    matryoshka = zipped({"a.ipynb": ""})
    for _ in range(archives.MAX_STUDENT_ZIPS):
        matryoshka = zipped({"a.zip": matryoshka})
    intake = from_zip(
        tmp_path,
        {
            "fine.ipynb": "fine",
            "broken.zip": "not a zip",
            "empty.zip": zipped({}),
            "escape.zip": zipped({"../a.ipynb": ""}),
            "bzip.zip": zipped({"a.ipynb": ""}, zipfile.ZIP_BZIP2),
            "deep.zip": matryoshka,
            link: "../fine.ipynb",
            "../outside.ipynb": "",
            "/rooted.ipynb": "",
        },
    )
    causes = {
        "broken": "broken.zip is damaged",
        "bzip": "Deflate",
        "deep": "limit of 20 zips",
        "empty": "empty zip",
        "escape": "points outside",
        "link": "symbolic link",
    }
    problems = {s.id: s.problem for s in intake.submissions if s.problem}
    assert best(intake) == {"fine": "fine"}
    assert problems.keys() == causes.keys()
    assert all(causes[student] in problem for student, problem in problems.items())
    assert ["points outside" in stray for stray in intake.strays] == [True, True]


def test_size_limit_lets_a_long_output_through(tmp_path):
    for name, size in (("long.ipynb", 45_000_000), ("huge.ipynb", 100_000_001)):
        with (tmp_path / name).open("wb") as stream:
            stream.truncate(size)
    huge, long = collect([tmp_path], LESSON).submissions
    assert huge.problem == "huge.ipynb is over the limit of 100 MB for one file."
    assert len(long.candidates[0].read()) == 45_000_000


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_STUDENT_ENTRIES", "2 entries"), ("MAX_STUDENT_EXPANDED_BYTES", "expansion")],
)
def test_limits_on_a_students_zip(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(archives, limit, 2)
    big = zipped({f"{i}.ipynb": "x" for i in range(3)})
    ada, bo = from_zip(tmp_path, {"ada.zip": big, "bo.ipynb": ""}).submissions
    assert cause in ada.problem
    assert bo.problem is None


@pytest.mark.parametrize(
    "limit", ["MAX_DOWNLOAD_BYTES", "MAX_DOWNLOAD_EXPANDED_BYTES", "MAX_DOWNLOAD_ENTRIES"]
)
def test_limits_on_the_download(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 2)
    with pytest.raises(UserError, match="over the limit"):
        from_zip(tmp_path, {f"{i}.ipynb": "x" for i in range(30)})


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_links_on_disk_are_not_followed(tmp_path):
    from_folder(tmp_path, {"ada/a.ipynb": "ada"})
    (tmp_path / "download/bo").symlink_to("ada")
    (tmp_path / "download/cy.ipynb").symlink_to("ada/a.ipynb")
    intake = collect([tmp_path / "download"], LESSON)
    assert best(intake) == {"ada": "ada"}
    assert all("symbolic link" in s.problem for s in intake.submissions[1:])


def test_damage_found_on_reading_names_the_file(tmp_path):
    data = zipped({"ada.ipynb": "original"}, zipfile.ZIP_STORED).replace(b"original", b"tampered")
    (tmp_path / "a.zip").write_bytes(data)
    with pytest.raises(UserError, match=re.escape("ada.ipynb could not be read")):
        best(collect([tmp_path / "a.zip"], LESSON))


def test_nothing_to_grade(tmp_path):
    with pytest.raises(UserError, match="Cannot read"):
        collect([tmp_path / "absent.zip"], LESSON)
    with pytest.raises(UserError, match="holds no submissions"):
        collect([tmp_path], LESSON)
    download = zipped({"a_1_7_x.ipynb": "", "b_2_8_x.ipynb": ""})
    with pytest.raises(UserError, match="whole canvas download"):
        from_folder(tmp_path, {"submissions.zip": download})


def test_a_thousand_students_are_read_lazily_from_any_thread(tmp_path):
    files = {f"{i:04}.ipynb": f"{i:04}" * 10_000 for i in range(1000)}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    tracemalloc.start()
    intake = collect([tmp_path / "a.zip"], LESSON)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000_000  # The files come to 40 MB.
    with ThreadPoolExecutor(8) as pool:
        same = pool.map(
            lambda s: s.candidates[0].read() == s.id.encode() * 10_000, intake.submissions
        )
    assert sum(same) == 1000
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]
