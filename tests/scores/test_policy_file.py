from datetime import datetime, timedelta, timezone

import pytest

from judge.errors import UsageError
from judge.policy import Extension, Override, Receipt, Rules, adjust
from judge.scores.policy_file import read_policy
from tests.support import EXAMPLE, FIXTURES, ROOT

BANGKOK = timezone(timedelta(hours=7))


@pytest.fixture
def read(tmp_path):
    def terms(line, top="timezone: Asia/Bangkok", encoding="utf-8"):
        file = tmp_path / "policy.yaml"
        file.write_text(f"{top}\nlabs:\n  twice:\n    {line}\n", encoding=encoding)
        return read_policy(file, ["twice"])["twice"]

    return terms


def test_format_1_still_opens():
    policy = read_policy(FIXTURES / "stored/policy-format-1.yaml", None)
    assert policy["twice"].rules == Rules(
        deadline=datetime(2026, 3, 2, 23, 59, tzinfo=BANGKOK),
        grace=timedelta(minutes=15),
        percent_each=10,
        most_percent=50,
    )
    assert policy["twice"].extensions == {
        "003": Extension(extra=timedelta(days=2)),
        "004": Extension(datetime(2026, 3, 9, 12, tzinfo=BANGKOK)),
        "005": Extension(),
    }
    assert policy["twice"].overrides == {"002": Override(2.5, "Appeal upheld")}
    assert policy["thrice"].rules == Rules(
        deadline=datetime(2026, 3, 9, 23, 59, 59, tzinfo=timezone.utc),
        flat_percent=5,
        percent_each=1,
        period=timedelta(hours=1),
    )


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-25 23:00",
        "2026-03-25T23:00:00",
        "2026-3-25, 23.00",
        "2026/03/25 11pm",
        "2026-03-25T16:00:00.000Z",
        "2026-03-25 16:00 UTC",
        "2026-03-25 11:00-05:00",
        "2026-03-25 23:00:00 +0700",
        "2026-03-25 23:00 GMT+7",
        "2026-03-25 12:00 (America/New_York)",
        "25/03/2026 23:00",
        "3/25/2026 11:00 PM",
        "25.3.2026 23:00",
        "25-Mar-2026 23:00",
        "25 March 2026 at 11:00 p.m.",
        "Wednesday, March 25th, 2026 11:00pm",
        "Wed 25 Mar. 2026 23:00",
        "25/3/2569 23:00",
        "25 มี.ค. 2569 23.00 น.",
        "วันพุธที่ 25 มีนาคม พ.ศ. 2569 เวลา 23:00 น.",
        "๒๕ มีนาคม ๒๕๖๙ 23:00",
    ],
)
def test_a_deadline_as_people_type_it(read, typed):
    assert read(f"deadline: {typed}").rules.deadline == datetime(2026, 3, 25, 23, tzinfo=BANGKOK)


@pytest.mark.parametrize("typed", ["2026-03-25", "25.03.2026", "Mar 25, 2026", "25 มีนาคม 2569"])
def test_a_date_alone_is_the_end_of_that_day(read, typed):
    deadline = read(f"deadline: {typed}").rules.deadline
    assert deadline == datetime(2026, 3, 25, 23, 59, 59, tzinfo=BANGKOK)


@pytest.mark.parametrize("zone", ["asia/bangkok", "Bangkok", "UTC+7", "+07:00", "GMT +7"])
def test_a_zone_as_people_type_it(read, zone):
    deadline = read("deadline: 2026-03-25 24:00", f"timezone: {zone}").rules.deadline
    assert deadline == datetime(2026, 3, 26, tzinfo=BANGKOK)


@pytest.mark.parametrize(
    "typed", ["90 Min.", "1h30m", "1,5 hours", "1 hour and 30 minutes", "90 นาที"]
)
def test_a_span_as_people_type_it(read, typed):
    terms = read(f"deadline: 2026-03-25\n    grace: {typed}")
    assert terms.rules.grace == timedelta(minutes=90)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp874"])
def test_a_thai_reason_in_any_encoding(read, encoding):
    terms = read('overrides: {007: {score: "2,5", reason: อุทธรณ์ผ่าน}}', encoding=encoding)
    assert terms.overrides == {"007": Override(2.5, "อุทธรณ์ผ่าน")}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("deadline: 02/03/2026 23:59", "2026-03-02 or 2026-02-03"),
        ("deadline: 2.3.2026", "2026-03-02 or 2026-02-03"),
        ("deadline: 25/03/26 23:59", "such as 2026-03-02 23:59"),
        ("deadline: 2026-02-30", "such as 2026-03-02 23:59"),
        ("deadline: 2026-03-25 midnight", "such as 2026-03-02 23:59"),
        ("deadline: 2026-03-25 13:00 pm", "such as 2026-03-02 23:59"),
        ("deadline: 2026-03-25 24:30", "such as 2026-03-02 23:59"),
        ("deadline: 9999-12-31", "such as 2026-03-02 23:59"),
        ("deadline: March 25", "such as 2026-03-02 23:59"),
        ("deadline:", "such as 2026-03-02 23:59"),
        ("deadline: Friday 25 March 2026", "weekday"),
        ("deadline: 2026-03-25 12:00 CST", "one time zone"),
        ("deadline: 2026-03-08 02:30 America/New_York", "clocks change"),
        ("deadline: 2026-11-01 01:30 America/New_York", "clocks change"),
        ("timezone: ../../etc/passwd", "one time zone"),
        ("dedline: 2026-03-25", "Did you mean `deadline`"),
        ("grace: 15", "with its unit"),
        ("grace: -15 min", "with its unit"),
        ("grace: 1 month", "with its unit"),
        ("grace: 99999999999999 days", "at most"),
        ("late: 10%", "how it applies"),
        ("late: {flat: 0.1}", "with its sign"),
        ("late: {flat: 101%}", "0% to 100%"),
        ("late: {per_day: 1%, per_hour: 1%}", "not both"),
        ("extensions: {a: 2}", "with its unit"),
        ("extensions: {a: yes}", "excused"),
        ("extensions: {a: 2 days, a: 3 days}", "twice"),
        ("{deadline: 2026-03-25, extensions: {a: 2025-03-26}}", "before the lab's deadline"),
        ("overrides: {a: 8}", "needs its reason"),
        ("overrides: {a: {score: 8}}", "`reason` is missing"),
        ("overrides: {a: {score: 8, reason: ''}}", "Give the reason"),
        ("overrides: {a: {score: -1, reason: x}}", "Write a number"),
        ("overrides: {a: {score: 10/6, reason: x}}", "the maximum second"),
        ("overrides: {a: {score: 6, add: 1, reason: x}}", "either `score`"),
        ("overrides: {a: {add: 10%, reason: x}}", "Write a number"),
        ("overrides: {a: {score: .nan, reason: x}}", "Write a number"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused_by_its_line(read, line, said):
    with pytest.raises(UsageError, match=r"policy\.yaml:4: ") as refusal:
        read(line)
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("labs: {twice: {deadline: 2026-03-25}}", "no zone"),
        ("labs: {twise: {}}", "Did you mean `twice`"),
        ("late: {flat: 10%}", "apply to no lab"),
        ("assignments: {w: {labs: [twise]}}", "Did you mean `twice`"),
        ("assignments: {w: {labs: [twice]}, x: {labs: twice}}", "already in an assignment"),
        ("assignments: {Total: {labs: [twice]}}", "has this name"),
        ("assignments: {../w: {labs: [twice]}}", "a short id"),
        ("assignments: {w: {labs: [twice]}}\nlabs: {twice: {grace: 0}}", "Move `grace` there"),
        ("format: 2\nnew: key", "later labjudge"),
    ],
)
def test_a_file_that_cannot_be_applied(tmp_path, text, said):
    (tmp_path / "policy.yaml").write_text(text)
    with pytest.raises(UsageError, match=said):
        read_policy(tmp_path / "policy.yaml", ["twice"])


def test_the_manuals_example_gives_the_manuals_figure(tmp_path):
    example = (ROOT / "docs/policy.md").read_text().split("```yaml\n")[1].split("```")[0]
    (tmp_path / "policy.yaml").write_text(example)
    rules = read_policy(tmp_path / "policy.yaml", EXAMPLE.banks())["fifteen"].rules
    assert adjust(8, rules, Receipt(rules.deadline + timedelta(hours=25))).final == 6.4


@pytest.mark.parametrize("reason", ["Upheld, see my email, 3 March", "ป่วย, มีใบรับรอง 1,000"])
def test_a_comma_inside_braces_stays_in_its_value(read, reason):
    terms = read(
        "{deadline: March 25, 2026 11:00 pm, late: {flat: 2,5%, most: 50%}, "
        f"extensions: {{008: 1,5 days}}, overrides: {{007: {{reason: {reason}, score: 7,5}}}}}}"
    )
    deadline = datetime(2026, 3, 25, 23, tzinfo=BANGKOK)
    assert terms.rules == Rules(deadline=deadline, flat_percent=2.5, most_percent=50)
    assert terms.extensions == {"008": Extension(extra=timedelta(hours=36))}
    assert terms.overrides == {"007": Override(7.5, reason)}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("late: {flat: 5%, most:50%}", "space after the colon"),
        ("late: {flat: 5%, most 50%}", "not `5%, most 50%`"),
        ("overrides: {007: {score: 8, Appeal}}", "`reason` is missing"),
        ("overrides: {007: {score: 7, 5, reason: Appeal}}", "not `7, 5`"),
        ("extensions: {007: 2 days, 008}", "2 days, 008"),
        ("extensions: {007: excused, 008}", "excused, 008"),
    ],
)
def test_a_slip_after_a_comma_is_still_refused(read, line, complaint):
    with pytest.raises(UsageError, match=complaint):
        read(line)
