from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heldout_grader.classroom.grading.dates import parse_deadline
from heldout_grader.classroom.grading.late import (
    lateness,
    load_policy,
    save_policy,
    update_policy,
)
from heldout_grader.classroom.store.students import Student
from heldout_grader.errors import UserError

# Chicago's clocks go back at 02:00 on 1 November 2026.
POLICY = update_policy(None, due="2026-10-31 23:59 America/Chicago", per_day="10%")


@pytest.mark.parametrize(
    "text",
    [
        "2026-10-31 America/Chicago",
        "Oct 31, 2026 11:59pm america/chicago",
        "31/10/2026 23:59 UTC-5",
        "10/31/2026 11:59 PM -0500",
        "2026-10-31T23:59:59-05:00",
        "2026-11-01T04:59Z",
        "1 November 2026 04:59 utc",
        "2026-11-01 10:29 GMT+5:30",
    ],
)
def test_spellings_of_one_deadline(text):
    assert parse_deadline(text) == datetime(2026, 11, 1, 4, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"due": "2026-10-31 23:59"}, "no time zone"),
        ({"due": "2026-10-31"}, "no time zone"),
        ({"due": "2026-10-31 23:59 CST"}, "not a clear time zone"),
        ({"due": "2026-10-31 America/Springfield"}, "not a time zone"),
        ({"due": "01/02/2026 UTC"}, "unclear"),
        ({"due": "Oct 31 UTC"}, "unclear"),
        ({"due": "2026-02-30 UTC"}, "not a date"),
        ({"due": "2026-11-01 01:30 America/Chicago"}, "Daylight saving"),
        ({"due": "2026-03-08 02:30 America/Chicago"}, "Daylight saving"),
        ({"per_day": "10"}, "no due date"),
        ({"due": "2026-10-31 UTC", "per_day": "110"}, "0 to 100"),
        ({"due": "2026-10-31 UTC", "extend": ["ada"]}, "STUDENT=WHEN"),
        ({"due": "2026-10-31 UTC", "extend": ["ada=2026-10-01"]}, "ends before"),
    ],
)
def test_unclear_policies_are_refused(typed, cause):
    with pytest.raises(UserError, match=cause):
        update_policy(None, **typed)


@pytest.mark.parametrize(
    ("timestamp", "days", "penalty"),
    [
        ("2026-10-31 23:59:59", 0, 0),
        ("2026-11-01 04:59:59Z", 0, 0),
        ("2026-11-01 00:00:00", 1, 0.8),
        ("2026-11-01 23:59:00", 1, 0.8),  # 25 hours after the deadline
        ("2026-11-02 00:00:00", 2, 1.6),
        ("2026-12-01 12:00:00", 31, 8),
    ],
)
def test_days_and_penalty(timestamp, days, penalty):
    late = lateness(POLICY, "ada", datetime.fromisoformat(timestamp))
    assert (late.days, late.penalty(8)) == (days, penalty)


@given(st.datetimes(datetime(2026, 10, 1), datetime(2027, 12, 1)))
def test_days_after_a_midnight_deadline_are_calendar_days(clock):
    expected = max(0, (clock.date() - POLICY.due.date()) // timedelta(days=1))
    assert lateness(POLICY, "ada", clock).days == expected


def test_no_timestamp_no_penalty():
    late = lateness(POLICY, "ada", None, flagged=True)
    assert (late.days, late.penalty(8)) == (None, 0)
    assert "Flagged late" in late.note


def test_extensions_are_per_student_and_can_be_removed():
    students = [Student("101", "Ada Example", {"canvas": "101"})]
    policy = update_policy(POLICY, extend=["Ada Example=2026-11-03"], students=students)
    handed_in = datetime(2026, 11, 3, 20)
    assert [lateness(policy, id, handed_in).days for id in ("101", "102")] == [0, 3]
    assert update_policy(policy, extend=["101=none"], students=students) == POLICY
    moved = update_policy(policy, due="2026-11-10")
    assert lateness(moved, "101", datetime(2026, 11, 9)).days == 0


def test_storage(tmp_path):
    path = tmp_path / "late.json"
    assert load_policy(path) is None
    extend = ["=1+1=2026-11-05 12:00 +05:30", "Zoë=2026-11-06 UTC"]
    policy = update_policy(POLICY, per_day="3.3333", extend=extend)
    save_policy(policy, path)
    assert load_policy(path) == policy
    assert load_policy(path).describe()[0] == "Due 2026-10-31 23:59 America/Chicago."
    path.write_text('{"format": 99}')
    with pytest.raises(UserError, match="newer Held Out"):
        load_policy(path)
