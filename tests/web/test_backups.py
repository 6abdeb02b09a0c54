import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.management import call_command

from judge.web.client import Client
from tests.support import FIXTURES, TWICE, labjudge, write
from tests.web.servers import Served, until

STORED = FIXTURES / "stored"
BACKUP = STORED / "website-backup-1.zip"
TOKEN = "lj_made-up-for-the-stored-website"
"""Of the stored site's student, who has scored 1 of 3 and has a right answer still waiting."""
DOUBLE = TWICE["reference/twice/solution.py"].encode()


def contents(backup):
    with zipfile.ZipFile(backup) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def carries_on(server):
    """The stored site's lab is not in the course that this server has."""
    client = Client(server.url, TOKEN)
    scores = "SELECT score FROM labjudge_submission WHERE state = 'done' ORDER BY id"
    until(lambda: len(server.query(scores)) == 2)
    server.run("Opening.objects.update(minutes=10**8)")
    assert client.wait(client.send(client.labs()[0], "a.py", DOUBLE + b"#", "scored")).id == 3
    assert server.query(scores) == [(1,), (3,), (3,)]
    assert server.password is None
    server.run("person('newcomer')")


def test_no_migration_is_missing(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_the_database_of_the_first_release_is_served(tmp_path):
    with closing(sqlite3.connect(tmp_path / "labjudge.sqlite3")) as connection:
        connection.executescript((STORED / "website-database-1.sql").read_text(encoding="utf-8"))
        connection.executescript(
            "UPDATE labjudge_rejudged SET before = 0; "
            "UPDATE labjudge_override SET created_at = '2030-01-01 00:00:00'"
        )
    with Served(tmp_path) as server:
        carries_on(server)
        changes = "SELECT student_id, fields, reason, rejudge_id FROM labjudge_change ORDER BY id"
        assert server.query(changes) == [
            (2, '{"override": [null, 2.0]}', "Appeal", None),
            (None, "{}", "", 1),
        ]
        moves = "SELECT member_id, before, after FROM labjudge_scorechange"
        assert server.query(moves) == [(2, 0, 1)]
        people = "SELECT id, account_id, role, name, section FROM labjudge_member ORDER BY id"
        assert server.query(people)[:2] == [
            (1, 1, "instructor", "", ""),
            (2, 2, "student", "มานี สมมติ", "1"),
        ]


def test_a_backup_restores_into_either_set_up_and_loses_nothing(tmp_path, set_up):
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    assert labjudge("restore", BACKUP, "--data", tmp_path / "a", **set_up).returncode == 0
    with Served(tmp_path / "a", **set_up) as server:
        carries_on(server)
        done = labjudge("backup", first, "--data", tmp_path / "a", **set_up)
        assert "Submissions: 3" in done.stdout
    again = labjudge("restore", first, "--data", tmp_path / "a", **set_up)
    assert again.returncode == 2 and "already has accounts" in again.stderr
    assert labjudge("restore", first, "--data", tmp_path / "b").returncode == 0
    assert labjudge("backup", second, "--data", tmp_path / "b").returncode == 0
    assert contents(second) == contents(first)
    assert not first.stat().st_mode & 0o077


WHAT_THEY_SEE = """
    from django.conf import settings
    from tests.web.staff import words

    settings.ALLOWED_HOSTS = ["testserver"]
    amy, bob = (logged_in(Member.objects.get(pk=pk)) for pk in (1, 2))
    for address in ("/labs/1/marks/", "/courses/ds/"):
        print(words(amy.get(address)))
    print(words(bob.get("/submissions/2/")))
    print(bob.get("/labs/1/drafts/python/").json()["files"])
    print(words(logged_in(Member.objects.get(pk=3)).get("/staff/labs/1/history/")))
    """


def test_a_stored_backup_of_two_courses_with_marks_and_drafts_opens_whole(tmp_path, set_up):
    stored = STORED / "website-backup-1-migration-0008.zip"
    assert labjudge("restore", stored, "--data", tmp_path, **set_up).returncode == 0
    with Served(tmp_path, **set_up) as server:
        marks, old_term, result, draft, history = server.run(WHAT_THEY_SEE).splitlines()
    for part in ("7 / 8", "Unclear names", "Why two?", "Well done", "Is it unclear?"):
        assert part in marks
    assert "This term has ended" in old_term
    assert "The smallest failing input" in result and "on line 2" in result
    assert draft == str([["twice.py", "import more\n"], ["more.py", "# ยังไม่เสร็จ\n"]])
    assert "Amy Example 3 → 7" in history


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"labjudge.json": b'{"format": 2}'}, "later labjudge"),
        ({"labjudge.json": b'{"format": 1, "migration": "9999_later"}'}, "later labjudge"),
        ({"labjudge.json": b"PK"}, "damaged"),
        ({"user.jsonl": b'["id"]\n'}, "damaged"),
    ],
)
def test_a_bad_backup_restores_nothing(changes, words, tmp_path):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        for name, data in (contents(BACKUP) | changes).items():
            archive.writestr(name, data)
    done = labjudge("restore", "bad.zip", cwd=tmp_path)
    assert done.returncode == 2 and words in done.stderr
    if "user.jsonl" in changes:
        assert labjudge("restore", BACKUP, cwd=tmp_path).returncode == 0
        write(tmp_path, {"notes.txt": "Mine"})
        assert labjudge("backup", "notes.txt", cwd=tmp_path).returncode == 2
        assert (tmp_path / "notes.txt").read_text() == "Mine"
