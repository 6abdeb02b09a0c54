"""Real servers, killed while they work. Student number N's program earns N % 4 points."""

import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from redis import Redis

from judge.errors import UsageError
from judge.web.client import Client
from tests.support import TWICE, labjudge, write
from tests.web.servers import Served, Worker, until

BANK = TWICE["testcases/twice.yaml"].replace("sleep_seconds: 0.5", "sleep_seconds: 60")
ROWS = "SELECT id, score, graded_at FROM labjudge_submission WHERE state = 'done' ORDER BY id"
HOLDERS = "SELECT grader FROM labjudge_submission WHERE state = 'running'"


@pytest.fixture
def course(tmp_path):
    return write(tmp_path / "course", TWICE | {"testcases/twice.yaml": BANK})


class Room:
    def __init__(self, server, size):
        self.server = server
        self.clients = [Client(server.url, token) for token in server.enrol(size, "twice")]
        self.lab = self.clients[0].labs()[0]
        self.owed = {}

    def send(self, number, pause=0, spelling=0):
        code = f"import time\ndef twice(n):\n time.sleep({pause} * (n == 1))\n"
        code += f" return 2 * n * (n <= {number % 4})\n" + "#" * spelling
        sent = self.clients[number].send(self.lab, "twice.py", code.encode(), "scored")
        self.owed[sent.id] = number % 4

    def holder(self):
        """The grader that is in the middle of a case: its warm parent's child is asleep."""
        ((name,),) = until(lambda: self.server.query(HOLDERS))
        grader = psutil.Process(int(name.split()[-1]))
        until(lambda: any(map(_is_sleeping_case, grader.children(recursive=True))))
        return grader

    def age_claims(self):
        """As if the lease of a killed grader had run out, which takes 10 s."""
        old = "held_at = '2001-01-01 00:00:00' WHERE state = 'running'"
        self.server.query(f"UPDATE labjudge_submission SET {old} RETURNING id")

    def settle(self):
        until(lambda: len(self.server.query(ROWS)) >= len(self.owed))
        rows = self.server.query(ROWS)
        assert {pk: score for pk, score, _time in rows} == self.owed
        assert self.server.query("SELECT count(*) FROM labjudge_submission") == [(len(rows),)]
        return rows


def _is_sleeping_case(process):
    try:
        return process.cwd().endswith("scratch") and process.status() == "sleeping"
    except psutil.Error:
        return False


def all_gone(processes):
    def is_gone(process):
        try:
            return process.status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    return until(lambda: all(map(is_gone, processes)))


def test_a_grader_and_then_the_server_are_killed(tmp_path, course, set_up):
    with Served(tmp_path / "data", course=course, **set_up) as server:
        room, family = Room(server, 12), psutil.Process(server.process.pid)
        room.send(3, pause=1)
        grader = room.holder()
        assert grader.ppid() == family.pid
        grader.kill()
        before = room.settle()
        assert server.query("SELECT crashes FROM labjudge_submission") == [(1,)]

        room.send(7, pause=1)
        room.holder()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda number: room.send(number, 0.1), (0, 1, 2, 4, 5, 6, 8, 9)))
        children = family.children(recursive=True)
        server.kill()
        all_gone(children)
        assert len(server.query(ROWS)) < len(room.owed)
        room.age_claims()
        server.start()
        room.send(10)
        assert room.settle()[:1] == before
        assert "Password" not in server.output


def test_redis_loses_its_queue_and_a_worker_is_killed(tmp_path, course, postgres, redis):
    urls = {"LABJUDGE_DATABASE_URL": postgres.new_database(), "LABJUDGE_QUEUE_URL": redis.url}
    with Served(tmp_path / "data", "--no-worker", course=course, **urls) as server:
        room = Room(server, 8)
        for number in range(3):
            room.send(number)
        with Redis.from_url(redis.url) as store:
            (key,) = store.keys()
            assert sorted(store.lrange(key, 0, -1)) == [b"1", b"2", b"3"]
        redis.kill()
        room.send(3)
        redis.start()

        # The other machine has a course of its own, in which the lab's answers differ.
        other = TWICE | {"reference/twice/solution.py": "twice = lambda n: 0"}
        elsewhere = write(tmp_path / "elsewhere", other)
        with Worker("--course", elsewhere, cwd=elsewhere, **urls) as worker:
            before = room.settle()
            room.send(7, pause=1)
            assert room.holder().ppid() == worker.process.pid
            worker.kill()
            redis.kill()
            room.send(6)
            room.age_claims()
            worker.start()
            assert room.settle()[:4] == before
            redis.start()

            postgres.stop()
            postgres.start()
            room.send(5)
            room.settle()

            server.query("UPDATE labjudge_release SET fingerprint = 'another' RETURNING id")
            assert worker.process.wait(120) == 2
            assert "Install the same on both" in worker.output
        assert not (elsewhere / "labjudge-data").exists()
        assert "Install the same on both" in labjudge("worker", cwd=elsewhere, **urls).stderr


def test_the_last_attempt_is_given_once_on_postgresql(tmp_path, course, postgres):
    url = postgres.new_database()
    with Served(tmp_path / "data", course=course, LABJUDGE_DATABASE_URL=url) as server:
        room = Room(server, 1)
        server.query("UPDATE labjudge_opening SET attempt_limit = 2 RETURNING id")
        with ThreadPoolExecutor(8) as pool:
            sends = [pool.submit(room.send, 0, spelling=n) for n in range(8)]
        assert sum(isinstance(send.exception(), UsageError) for send in sends) == 6
        assert len(room.settle()) == 2
        server.query("UPDATE labjudge_submission SET score = 1 RETURNING id")
        server.run(
            """
            from judge.web.openings import rejudge
            rejudge(Opening.objects.get(), Member.objects.get(role="instructor"))
            """
        )
        room.settle()
        assert server.query("SELECT before, after FROM labjudge_rejudged") == [(1, 0)] * 2


def test_student_code_cannot_reach_the_database_the_queue_or_the_secret(tmp_path, course, set_up):
    with Served(tmp_path / "data", course=course, **set_up) as server:
        room = Room(server, 1)
        files = [
            *(file for file in server.data.rglob("*") if file.is_file()),
            f"/proc/{server.process.pid}/environ",
        ]
        assert {"secret", "solution.py"} <= {file.name for file in files[:-1]}
        sockets = [("AF_INET", ("127.0.0.1", int(server.url.rpartition(":")[2])))]
        if set_up:
            folder = set_up["LABJUDGE_DATABASE_URL"].split("@")[1].split("/")[0].replace("%2F", "/")
            paths = (f"{folder}/.s.PGSQL.5432", set_up["LABJUDGE_QUEUE_URL"][len("unix://") :])
            sockets += [("AF_UNIX", path) for path in paths]
        probe = f"""
            import json, os, socket
            def refused(action, *args):
                try:
                    action(*args)
                except PermissionError:
                    return True
                return False
            def connect(family, address):
                socket.socket(getattr(socket, family)).connect(address)
            def twice(n):
                tried = [refused(open, file) for file in {[*map(str, files)]!r}]
                tried += [refused(connect, *each) for each in {sockets!r}]
                held = [d for d in range(8, 128) if _is_open(d)]
                print(json.dumps([tried, held, dict(os.environ)]))
            def _is_open(descriptor):
                try:
                    return bool(os.fstat(descriptor))
                except OSError:
                    return False
            """
        code = textwrap.dedent(probe).encode()
        client = room.clients[0]
        result = client.wait(client.send(room.lab, "twice.py", code, "trial")).result
        tried, held, variables = json.loads(result["cases"][0]["printed"])
        assert tried == [True] * (len(files) + len(sockets)) and held == []
        for private in (str(server.data), *set_up.values()):
            assert private not in str(variables)
