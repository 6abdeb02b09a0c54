from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.policy import Extension, NeedsTime, Override, Receipt, Rules, adjust

DUE = datetime(2026, 3, 2, 12, tzinfo=timezone.utc)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
RULES = Rules(deadline=DUE, grace=15 * MINUTE, flat_percent=5, percent_each=10, most_percent=50)


@pytest.mark.parametrize(
    ("delay", "extension", "final"),
    [
        (-DAY, None, 8),
        (15 * MINUTE, None, 8),
        (15 * MINUTE + timedelta(seconds=1), None, 6.8),
        (DAY, None, 6.8),
        (DAY + MINUTE, None, 6),
        (90 * DAY, None, 4),
        (DAY + 15 * MINUTE, Extension(extra=DAY), 8),
        (2 * DAY, Extension(extra=DAY), 6.8),
        (4 * DAY, Extension(until=DUE + 3 * DAY), 6.8),
        (90 * DAY, Extension(), 8),
    ],
)
def test_the_penalty_for_a_delay(delay, extension, final):
    adjusted = adjust(8, RULES, Receipt(DUE + delay), extension)
    assert (adjusted.raw, adjusted.final, adjusted.why is None) == (8, final, final == 8)


def test_a_delay_is_real_time_when_the_clocks_change():
    zone = ZoneInfo("America/New_York")
    rules = Rules(deadline=datetime(2026, 10, 31, 12, tzinfo=zone), percent_each=10)
    assert adjust(10, rules, Receipt(datetime(2026, 11, 1, 12, tzinfo=zone))).final == 8


@pytest.mark.parametrize(
    ("receipt", "extension", "final"),
    [
        (Receipt(late=True), None, 8),
        (Receipt(late=False), None, 10),
        (Receipt(late=True), Extension(), 10),
        (Receipt(), None, 10),
        (Receipt(DUE, late=True), None, 10),
    ],
)
def test_a_flag_counts_only_where_there_is_no_time(receipt, extension, final):
    assert adjust(10, Rules(deadline=DUE, flat_percent=20), receipt, extension).final == final


@pytest.mark.parametrize("raw", [10, None])
@pytest.mark.parametrize("late", [True, False])
@pytest.mark.parametrize(
    ("rules", "extension", "rule"),
    [
        (Rules(percent_each=1), None, "percent_each"),
        (Rules(grace=MINUTE), None, "grace"),
        (Rules(), Extension(extra=DAY), "extension"),
    ],
)
def test_a_flag_cannot_serve_a_rule_that_needs_a_time(rules, extension, rule, late, raw):
    with pytest.raises(NeedsTime, match=rule):
        adjust(raw, rules, Receipt(late=late), extension)


def test_only_an_override_gives_a_score_where_the_judge_failed():
    late = Receipt(DUE + DAY)
    assert adjust(None, RULES, late).final is None
    assert adjust(None, RULES, late, override=Override(0, "Copied")).final == 0
    assert adjust(8, RULES, late, override=Override(9, "Appeal")).change == 1


@given(st.integers(0, 1000), *[st.integers(-(10**6), 10**7)] * 2, *[st.floats(0, 100)] * 3)
def test_later_is_never_better(raw, one, other, flat, each, most):
    rules = Rules(deadline=DUE, flat_percent=flat, percent_each=each, most_percent=most)
    early, late = (
        adjust(raw, rules, Receipt(DUE + timedelta(seconds=n))).final for n in sorted((one, other))
    )
    assert 0 <= late <= early <= raw


@pytest.mark.parametrize(
    ("raw", "delay", "points", "final"),
    [
        (8, -DAY, 1.5, 9.5),
        (8, DAY, 1, 7.8),
        (8, -DAY, 5, 10),
        (1, -DAY, -2, 0),
        (None, DAY, 1, None),
    ],
)
def test_points_are_added_after_the_penalty_and_within_the_range(raw, delay, points, final):
    appeal = Override(points, "Appeal", added=True)
    assert adjust(raw, RULES, Receipt(DUE + delay), None, appeal, most=10).final == final
