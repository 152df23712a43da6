import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from classroom.course_kit import heldout, page_text, read_csv, write
from heldout_grader.classroom.grading import markup
from heldout_grader.classroom.reports.class_report import MOST_BARS, distribution
from heldout_grader.errors import UserError
from heldout_grader.sandbox.protocol import Output

FRAGMENTS = [
    *("<script>", "</script>", "<img src=x onerror=y>", "[a](javascript:b)", "![a](b)", "<a:b>"),
    *("\n", "\n\n", "\r", "```", "`", "$", "$$", "\\", "</div>", "<!--", "&lt;", "|a|\n|-|\n", " "),
]
hostile = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@given(hostile)
def test_nothing_a_student_writes_can_act(text):
    from nbconvert.filters import markdown2html

    shown = [markup.output_html(markup.clean_output(Output(k, text))) for k in ("html", "png")]
    pages = [markup.student_html(text), markup.code_html(text), *shown]
    pages += [markdown2html(markup.student_markdown(text)), markdown2html(markup.tag_free(text))]
    for page in pages:
        for tag in BeautifulSoup(f"<p>{page}", "html.parser").find_all():
            assert tag.name not in {"script", "img", "a"}
            assert set(tag.attrs) <= {"class", "display"}


@given(st.lists(st.floats(-1, 120)), st.floats(0.5, 100))
def test_every_score_is_in_one_bar(scores, maximum):
    bars = distribution(scores, maximum)
    assert sum(count for _, count in bars) == len(scores)
    assert len(bars) <= MOST_BARS


def test_bars_are_labelled_with_the_scores_they_hold():
    bars = dict(distribution([0, 18.5, 19, 20], 20))
    assert (bars["0"], bars["17–18"], bars["19–20"]) == (1, 1, 2)


def test_the_report_counts_named_mistakes_and_finds_unnamed_ones(tiny):
    for student, factor in zip("abcdef", [3, 3, 3, 5, 5, 11], strict=True):
        tiny.hand_in(student, double=f"double = size * {factor}")
    tiny.grade()
    report = page_text(tiny.assignment.report)
    assert "3 of 6 Double it. That is triple. double = size * 3" in report
    assert "2 of 6 Double it. double is 7.5, which is too high. double = size * 5" in report
    assert "1 of 6 Double" not in report
    assert "Double it double 0% right A seventh total 100% right" in report


def test_the_demo_grades_a_class_and_spares_other_folders(masters, tmp_path, warm):
    for _ in range(2):
        heldout("demo", tmp_path / "demo", "--no-browser", "--lesson", masters / "tiny.py")
    rows = read_csv(tmp_path / "demo" / "course" / "grades" / "tiny.csv")
    assert {row["status"] for row in rows} == {"graded", "repaired", "attention", "missing"}
    with pytest.raises(UserError, match="holds other files"):
        heldout("demo", write(tmp_path / "mine" / "course" / "a", "").parents[1])


def test_the_report_names_who_struggles_and_follows_hand_marks(tiny):
    tiny.hand_in("ada")
    tiny.hand_in("bo", double="double = size * 3")
    write(tiny.inbox / "cy.ipynb", "%PDF")
    tiny.grade()
    for name, points in {"double": 2, "total": 1}.items():
        tiny.mark_by_hand("cy", name, points)
    tiny.grade()
    report = page_text(tiny.assignment.report)
    assert "bo Lost marks on 1 of 3 exercises. The first was “Double it”. 1 of 3" in report
    assert "Double it double 67% right A seventh total 100% right" in report
    assert "double = size * 2.0 That gives 3." in report
    assert (tiny.assignment.handed_in("cy") / "cy.ipynb").read_text() == "%PDF"


def test_only_unusual_work_counts_as_shared(tiny):
    remark = "# my cousin always doubles it this way\ndouble = size + size"
    essay = "Adding is the sort of thing that one may do in any order at all, as my aunt once said."
    for name in ("ada", "bo"):
        tiny.hand_in(name, double=remark, why=essay)
    for name in ("cy", "di"):
        tiny.hand_in(name, double="twice_the_size_of_the_thing = size * 2.0\ndouble = size * 2.0")
    tiny.grade()
    report = page_text(tiny.assignment.report)
    assert "ada and bo share comments (1), runs of eight words" in report
    assert "cy and di" not in report


def test_a_students_mathematics_and_tables_render_and_dollars_stay():
    html = markup.student_html("From $14k-$48k, or $5 to $9. So $x^2$.\n\n|a|\n|-|\n|1|")
    assert "$14k-$48k, or $5 to $9" in html and "<msup>" in html and "<td>1</td>" in html
