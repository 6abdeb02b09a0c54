"""The same files get the same scores, show the same values and hide the same, on every path."""

import html
import json
import re
import subprocess
import sys
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from judge.web.tokens import issue_token
from tests.support import environment, labjudge, write
from tests.web.site import logged_in, opened, person

SECRET, SEED = "86420", 7
RIGHT = "def table(pair):\n    return {pair[0]: (pair[1], float('inf'))}\n"
FILES = {
    "right": RIGHT,
    "partly": RIGHT.replace("pair[1],", "pair[1] + (pair[0] == 1 or pair[0] >= 10**6),"),
    "wrong": RIGHT.replace("return", "print('saw', pair)\n    return").replace("'inf'", "'-inf'"),
}
COURSE = {
    "testcases/table.yaml": f"""\
        format: 1
        functions:
          table: {{params: {{pair: "tuple[int, int]"}}, returns: "dict[int, tuple[int, float]]"}}
        cases:
          - {{name: first, args: [[1, 2]], visible: true}}
          - {{name: second, args: [[3, 4]], visible: true}}
          - {{name: secret, args: [[{SECRET}, 5]], points: 4}}
          - {{name: described, random: {{pair: [1000000..999999999, 1..9]}}}}
          - {{name: generated, generator: pairs}}
        """,
    "reference/table/solution.py": RIGHT,
    "reference/table/generators.py": """\
        def pairs(rng, count):
            return [[(rng.randrange(10**6, 10**9), 6)] for _ in range(count)]
        """,
    "testcases/draft.yaml": "",
} | {f"submissions/{name}/table.py": text for name, text in FILES.items()}
POINTS = {
    "right": {"first": 1, "second": 1, "secret": 4, "described": 1, "generated": 1},
    "partly": {"first": 0, "second": 1, "secret": 4, "described": 0, "generated": 0},
    "wrong": {"first": 0, "second": 0, "secret": 0, "described": 0, "generated": 0},
}
ANSWERS = {"partly": "{1: (3, inf)}", "wrong": "{1: (2, -inf)}"}
CHOSEN = ("--lab", "table", "--seed", SEED)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("paths"), COURSE)
    for command in (
        ("grade", *CHOSEN),
        ("export", "--gradescope", *CHOSEN),
        ("handout", "handout", "--lab", "table"),
    ):
        done = labjudge(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(folder / "out/autograder.zip") as archive:
        archive.extractall(folder / "autograder/source")
    return folder


def points_in(result):
    return {case["name"]: case["points"] for case in result["cases"]}


def text_of(page):
    return html.unescape(re.sub("<[^>]+>", " ", page))


def graded(course, name):
    results = json.loads((course / "out/results.json").read_bytes())["results"]
    return next(each for each in results if each["student"] == name)


def by_grade(course, name):
    page = (course / f"out/students/{name}.html").read_text(encoding="utf-8")
    return points_in(graded(course, name)), text_of(page), ""


def by_check(course, name, where="."):
    arguments = ("check", f"submissions/{name}/table.py", "--course", where, "--seed", SEED)
    data, text = (labjudge(*arguments, *more, cwd=course).stdout for more in (["--json"], []))
    return points_in(json.loads(data)["results"][0]), text, data


def by_gradescope(course, name):
    root = write(course / "autograder", {"submission/table.py": FILES[name]})
    argv = [sys.executable, "-m", "judge.gradescope", "grade"]
    subprocess.run(argv, cwd=root / "source", env=environment(PYTHONPATH=""), check=True)
    data = (root / "results/results.json").read_text(encoding="utf-8")
    tests = json.loads(data)["tests"]
    return {t["name"]: t["score"] for t in tests}, "\n".join(t["output"] for t in tests), data


def by_website(name, grade_queued):
    opening, user = opened("table", seed=SEED), person(name)
    api = Client(headers={"Authorization": f"Bearer {issue_token(user.account)}"})
    form = {"file": SimpleUploadedFile("table.py", FILES[name].encode())}
    number = api.post(f"/api/v1/labs/{opening.pk}/submissions", form).json()["id"]
    grade_queued()
    answer = api.get(f"/api/v1/submissions/{number}")
    page = logged_in(user).get(f"/labs/{opening.pk}/").content.decode()
    return points_in(answer.json()["result"]), text_of(page), answer.content.decode()


@pytest.mark.parametrize("name", FILES)
def test_every_path_scores_shows_and_hides_alike(course, name, use_course, grade_queued):
    use_course(course)
    paths = {
        "grade": by_grade(course, name),
        "check": by_check(course, name),
        "handout": by_check(course, name, "handout"),
        "website": by_website(name, grade_queued),
        "gradescope": by_gradescope(course, name),
    }
    drawn = [str(case["args"][0][0]) for case in graded(course, name)["cases"][3:]]
    for path, (points, shown, data) in paths.items():
        withheld = {"secret": POINTS[name]["secret"]} if path == "handout" else {}
        assert (path, points | withheld) == (path, POINTS[name])
        if name in ANSWERS:
            for value in ("pair = (1, 2)", "{1: (2, inf)}", ANSWERS[name]):
                assert value in shown, path
        assert SECRET not in shown + data, path
        # Only where the same draw cannot be met again may a student see it.
        seen = [number in shown + data for number in drawn]
        assert (path, seen) == (path, [path in ("grade", "check")] * 2)
