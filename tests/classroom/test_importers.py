"""Each upload, read by a model of its importer's rules into a gradebook that has moved on since.

Canvas's and Moodle's rules are those of their source code. The others are less well attested.
"""

import csv
import io
import re

import pytest

from classroom.test_roster_and_export import fill, mark

LASSO, QUIZ = "lasso", "quiz"


def canvas(data):
    """UTF-8; the header first, from Student and ID to Section; every other cell is a score."""
    text = data.decode("utf-8")
    separator = max(",;", key=text.partition("\n")[0].count)
    header, *rows = csv.reader(io.StringIO(text), delimiter=separator)
    assert header[:2] == ["Student", "ID"] and {len(row) for row in rows} == {len(header)}
    first = header.index("Section") + 1
    assert header[2 : first - 1] in ([], ["SIS Login ID"], ["SIS User ID", "SIS Login ID"])
    items = [{"7": QUIZ, "8": LASSO}.get(re.search(r"(\d*)\)?$", h)[1], h) for h in header[first:]]
    for row in rows:
        if "Points Possible" not in row[0]:
            yield from ((row[1], *pair) for pair in zip(items, row[first:], strict=True))


def moodle(data):
    """Three headings must be there unchanged. An empty grade is passed over."""
    for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig"))):
        assert row["Last modified (grade)"] == "-"
        if row["Grade"]:
            assert 0 <= float(row["Grade"]) <= float(row["Maximum Grade"])
            yield row["Identifier"].removeprefix("Participant "), LASSO, row["Grade"]


def blackboard(data):
    """Students go by Username, and a column by the number after its bar."""
    for row in csv.DictReader(io.StringIO(data.decode("utf-16")), delimiter="\t"):
        for heading in filter(lambda heading: "|" in heading, row):
            yield row["Username"], {"7": QUIZ, "8": LASSO}[heading.split("|")[1]], row[heading]


def brightspace(data):
    """An id first, `{item} Points Grade`, and the end-of-line column last."""
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8")))
    assert (header[0], header[-1]) == ("OrgDefinedId", "End-of-Line Indicator")
    for row in rows:
        assert row[-1] == "#"
        for heading, cell in zip(header, row, strict=True):
            if " Points Grade" in heading:
                yield row[0].lstrip("#"), heading.split()[0].lower(), cell


# Student 1 has work. Since each was downloaded, student 2 and the quiz were marked in the LMS.
CASES = {
    canvas: (
        "Autumn\n\nStudent\tID\tSIS User ID\tSIS Login ID\tSection\tNotes\tQuiz (7)\tLasso (8)\n"
        "Points Possible\t\t\t\t\t\t5\t20\nZoë Example\t1\t\tz\tA\told\t2\t\nBo\t2\t\tb\tA\t\t\t\n",
        "utf-16",
        {"canvas": "1"},
    ),
    moodle: (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments\n"
        "Participant 1,Zoë Example,z@example.edu,Submitted,,20.00,Yes,-,-,\n"
        "Participant 2,Bo,b@example.edu,No submission,,20.00,Yes,-,-,\n",
        "utf-8-sig",
        {"moodle": "1"},
    ),
    blackboard: (
        "Last Name\tFirst Name\tUsername\tAvailability\tQuiz [Total Pts: 5 Score] |7\t"
        "Lasso [Total Pts: 20 Score] |8\nExample\tZoë\t1\tYes\t2\t\nSample\tBo\t2\tYes\t\t\n",
        "utf-16",
        {"username": "1"},
    ),
    brightspace: (
        "OrgDefinedId,Last Name,First Name,Lasso Points Grade <Numeric MaxPoints:20 Weight:5>,"
        "Quiz Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n"
        "#1,Example,Zoë,,2,#\n#2,Sample,Bo,,,#\n",
        "utf-8",
        {"brightspace": "10001"},
    ),
}


@pytest.mark.parametrize("importer", CASES, ids=lambda importer: importer.__name__)
def test_an_upload_changes_the_lessons_marks_and_nothing_else(tmp_path, importer):
    text, encoding, identifiers = CASES[importer]
    (tmp_path / "in.csv").write_bytes(text.encode(encoding))
    _, written = fill(tmp_path / "in.csv", [mark(7.75, **identifiers)])
    assert list(importer(written)) == [("1", LASSO, "15.5")]
