"""From release to feedback, on the small problem set that the docs show."""

import json
import re
import shutil

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbclient import NotebookClient

from classroom.course_kit import SANDBOX, Course, heldout, run_program, write
from heldout_grader.answers.key import START, Key
from heldout_grader.classroom.gradescope.run import run
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.errors import UserError
from heldout_grader.marking.own_notebook import mark_own_notebook
from heldout_grader.problem_sets.practice import write_practice


def questions(key, student):
    return [exercise.question for exercise in key.for_student(student).exercises]


def strangers(key):
    """Two ids that share no part."""
    ids = (f"s{number}" for number in range(100))
    return "ada", next(s for s in ids if {*questions(key, s)}.isdisjoint(questions(key, "ada")))


def hand_in(course, file, solved_for, typed=None):
    path = course.inbox / f"{file}.ipynb"
    course.run("solution", "--student", solved_for, "--out", path)
    typed = solved_for if typed is None else typed
    return write(path, path.read_text("utf-8").replace(f'\\"{solved_for}\\"', f'\\"{typed}\\"'))


def results(course):
    return {who: (row["score"], row["status"]) for who, row in course.rows().items()}


@pytest.fixture(scope="module")
def keys(released):
    assignment = Assignment.load(released / "course", "slopes")
    cells = json.loads(assignment.notebook.read_bytes())["cells"]
    packed = START.search("\n".join("".join(cell["source"]) for cell in cells))
    return assignment.key, Key.from_text(packed[3])


@given(student=st.text(min_size=1))
def test_the_notebook_and_the_grader_agree_on_who_is_asked_what(keys, student):
    graders, students = keys
    assert questions(students, f" {student} ") == questions(graders, student)


def test_parts_are_dealt_out_separately(keys):
    assert len({tuple(questions(keys[0], number)) for number in range(2000)}) == 6 * 6


def test_the_notebook_holds_no_answer(keys, slopes):
    exercises = [e for variant in [keys[1].exercises, *keys[1].variants] for e in variant]
    assert not any(e.reference or e.solution or e.mistakes or e.how for e in exercises)
    assert "smf.ols(" not in slopes.assignment.notebook.read_text("utf-8")


def test_only_ones_own_solutions_earn_marks(slopes):
    key = slopes.assignment.key
    ada, other = strangers(key)
    hand_in(slopes, ada, ada, typed=" ADA")
    hand_in(slopes, other, ada, typed=other)
    slopes.grade()
    assert results(slopes)[ada] == ("2.0", "graded") and results(slopes)[other][0] == "0.0"
    seed = re.search(r"seed=\d+", questions(key, other)[0])[0]
    assert f"ho.shuffle(data, {seed}).head(80), regress" in slopes.feedback(other).replace(
        " ,", ","
    )


@pytest.mark.parametrize(("typed", "cause"), [("ada", "a classmate's"), ("", "left empty")])
def test_a_classmates_id_or_none_gains_nothing(slopes, typed, cause):
    ada, other = strangers(slopes.assignment.key)
    hand_in(slopes, ada, ada)
    hand_in(slopes, other, ada, typed=typed)
    slopes.grade()
    assert results(slopes) == {ada: ("2.0", "graded"), other: ("0.0", "attention")}
    assert cause in slopes.rows()[other]["notes"]


def test_a_team_may_answer_any_members_questions(slopes, tmp_path):
    ada, other = strangers(slopes.assignment.key)
    hand_in(slopes, ada, other)
    slopes.grade("--groups", write(tmp_path / "teams.csv", f"ID,Team\n{ada},A\n{other},A\n"))
    assert results(slopes) == dict.fromkeys([ada, other], ("2.0", "graded"))


def test_a_roster_settles_whose_a_shared_id_is(slopes, tmp_path):
    ada, other = strangers(slopes.assignment.key)
    hand_in(slopes, "exampleada_11_1_slopes", ada)
    hand_in(slopes, "examplebo_12_2_slopes", ada)
    slopes.grade()
    assert set(results(slopes).values()) == {("2.0", "attention")}
    with pytest.raises(UserError, match="share an id"):
        slopes.run("export")
    roster = (
        f'Student,ID,SIS User ID,Section\n"Example, Ada",11,{ada},A\n"Example, Bo",12,{other},A\n'
    )
    slopes.grade("--roster", write(tmp_path / "roster.csv", roster))
    assert sorted(results(slopes).values()) == [("0.0", "attention"), ("2.0", "graded")]


def test_a_correction_keeps_the_questions_and_a_new_draw_must_be_asked_for(
    slopes, small_text, tmp_path
):
    before = questions(slopes.assignment.key, "ada")
    # This mistake gives the right answer, so no new draw would be accepted.
    careless = small_text.replace('data["{{y}}"].mean()}', "mean}")
    slopes.run("release", lesson=write(tmp_path / "slopes.py", careless))
    assert questions(slopes.assignment.key, "ada") == before
    write(tmp_path / "slopes.py", small_text.replace("value(x)", "value(x, 0.3, 0.4)"))
    with pytest.raises(UserError, match="--redraw"):
        slopes.run("release")
    assert questions(slopes.assignment.key, "ada") == before
    assert "Hand out the new notebook" in slopes.run("release", "--redraw", "--variants", 2)


def test_another_course_asks_other_questions_and_cannot_grade_these(slopes, released, tmp_path):
    elsewhere = Course(tmp_path / "elsewhere", "slopes")
    hand_in(slopes, "ada", "ada")
    with pytest.raises(UserError, match="has not been released"):
        elsewhere.run("grade", slopes.inbox, lesson=released / "slopes.py")
    elsewhere.run("release", "--variants", 2, lesson=released / "slopes.py")
    assert questions(elsewhere.assignment.key, "ada") != questions(slopes.assignment.key, "ada")
    elsewhere.grade()
    assert results(elsewhere) == {"ada": ("", "attention")}
    assert "another course folder" in elsewhere.rows()["ada"]["notes"]


def test_a_students_own_check_gives_no_verdict(slopes, workers):
    ada, other = strangers(slopes.assignment.key)
    for path in (hand_in(slopes, "right", ada), hand_in(slopes, "wrong", ada, typed=other)):
        _, marked = mark_own_notebook(path, workers)
        assert {verdict.status for verdict in marked.verdicts.values()} == {"unmarked"}


def test_practice_is_fresh_fully_checked_and_not_the_homework(slopes, released, workers):
    first, second = (write_practice(released / "slopes.py", slopes.inbox, workers) for _ in "12")
    assert first != second and first.read_bytes() != second.read_bytes()
    key, _ = mark_own_notebook(first, workers)
    notebook = nbformat.read(first, 4)
    for exercise in key.checked:
        answer = next(cell for cell in notebook.cells if cell.id == f"{exercise.name}-answer")
        answer.source = exercise.solution
    nbformat.write(notebook, first)
    assert mark_own_notebook(first, workers)[1].score == 2
    second.unlink()
    slopes.grade()
    assert list(results(slopes).values()) == [("", "attention")]


@pytest.mark.skipif(not SANDBOX, reason="Gradescope runs Linux")
def test_gradescope_takes_only_the_students_own_id(slopes, tmp_path):
    root = tmp_path / "autograder"
    shutil.copytree(slopes.root, root / "source" / "course")
    write(root / "submission" / "slopes.ipynb", hand_in(slopes, "ada", "ada").read_text("utf-8"))
    outcomes = []
    for sid in ("ada", "bo"):
        users = [{"email": "someone@example.edu", "sid": sid}]
        write(root / "submission_metadata.json", json.dumps({"users": users}))
        outcomes.append(run(root, "slopes", sandbox=True))
    assert sum(test["score"] for test in outcomes[0]["tests"]) == 2
    assert outcomes[1]["score"] == 0 and "your own student id" in outcomes[1]["output"]


@pytest.mark.slow
def test_a_kernel_shows_the_students_questions_once_there_is_an_id(slopes):
    def shown(path):
        notebook = NotebookClient(nbformat.read(path, 4), timeout=120).execute()
        outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
        return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)

    unsigned = shown(slopes.assignment.notebook)
    assert "Type your student id" in unsigned and "regress" not in unsigned
    signed = shown(hand_in(slopes, "ada", "ada"))
    assert all(question in signed for question in questions(slopes.assignment.key, "ada"))
    assert "`slope` has the right form" in signed


@pytest.mark.slow
def test_stock_nbgrader_marks_one_variant_for_the_class(released, tmp_path):
    root = tmp_path / "course"
    heldout("release", released / "slopes.py", "--course", root, "--no-personal")
    heldout(
        "solution", "slopes", "--course", root, "--out", root / "submitted/ada/slopes/slopes.ipynb"
    )
    run_program("nbgrader", "autograde", "slopes", cwd=root)
    with Course(root, "slopes").gradebook() as book:
        assert book.find_submission("slopes", "ada").score == 2
