import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from heldout_grader.classroom.store.students import Student, find_student, fold, match, safe_ids
from heldout_grader.errors import UserError


def student(name, **identifiers):
    return Student(next(iter(identifiers.values()), name), name, identifiers)


@given(st.sets(st.text("aA./:? é李", max_size=4) | st.text(max_size=100)))
@example({"Ada", "ada", "CON", "nul.txt", "..", "a/b", "a:b", "Smith, Jr.", "李" * 99})
def test_ids_are_distinct_folder_names_everywhere(keys):
    ids = list(safe_ids(keys).values())
    assert len(set(map(fold, ids))) == len(keys)
    for id in ids:
        assert 0 < len(id.encode()) <= 80
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|[. ]$|^(con|nul)(\.|$)', id, re.I)


def test_safe_ids_stay_as_they_are():
    keys = ["00123", "123", "Zoë 李", "=1+1", "Ada"]
    assert list(safe_ids(keys).values()) == keys


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        (student("exampleada", canvas="1"), student("Renamed, Ada", canvas="1"), True),
        (student("exampleada", canvas="1"), student("Example, Ada", canvas="2"), False),
        (student("exampleada", canvas="1"), student("Ada Example", id="77"), True),
        (student("Ada Example", moodle="7"), student("Bo Sample", id="7"), False),
        (student("Ada Example", moodle="7"), student("", id="7"), True),
        (student("Ada Example", id="1"), student("Ada Example", id="2"), False),
        (student("AEx", id="AEx"), student("Ada Example", email="aex@example.edu"), True),
        (student("00123", id="00123"), student("Ada Example", id="123"), True),
        (student("Zoë 李", brightspace="5"), student("李, Zoe", username="z"), True),
    ],
)
def test_who_is_the_same_student(ours, theirs, same):
    assert match([ours], [theirs]).pairs == ({0: 0} if same else {})


def test_namesakes_are_never_guessed():
    one, two = (student("Ada Example", brightspace=n) for n in "12")
    listed = [student("Ada Example", username=n) for n in "ab"]
    assert match([one], listed).ambiguous == {0: [0, 1]}
    assert match([one, two], listed[:1]).pairs == {}


def test_exact_ids_beat_ids_without_zeros():
    both = [student("", id="0123"), student("", id="123")]
    assert match(both, both[::-1]).pairs == {0: 1, 1: 0}
    assert match(both, both[1:]).pairs == {1: 0}


def test_find_student():
    students = [student("Ada Example", canvas=n) for n in "12"] + [student("samplebo", canvas="3")]
    assert find_student("Bo Sample", students).id == "3"
    assert find_student("2", students).id == "2"
    with pytest.raises(UserError, match="could be"):
        find_student("Ada Example", students)
    with pytest.raises(UserError, match="No student"):
        find_student("Cy", students)
