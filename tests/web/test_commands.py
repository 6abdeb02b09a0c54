import json
import re
import stat
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from judge.web.client import Client
from tests.support import ROOT, environment, labjudge, write
from tests.web.servers import Served
from tests.web.site import RIGHT, WRONG

SITE = "https://judge.example.edu"
SPAWNING = """\
    import multiprocessing as m
    m.get_context = lambda _method, spawn=m.get_context("spawn"): spawn
    """


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("site") / "ข้อมูล 1") as running:
        yield running


def get(server, path, **headers):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def refused(done, words):
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert words in done.stderr


def test_serve_alone_makes_a_private_site_with_its_own_first_password(server):
    assert server.url.startswith("http://127.0.0.1:")
    assert get(server, "/login/").status == 200
    for path in (server.data, server.data / "secret", server.data / "labjudge.sqlite3"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077
    reset = labjudge("serve", "--data", server.data, "--reset-password", "instructor")
    new = re.search(r"Password: (\S+)", reset.stdout)[1]
    checks = f"""
        user = User.objects.get(username="instructor")
        print(user.must_change_password, *map(user.check_password, {[server.password, new]}))
        """
    assert server.run(checks).split() == ["True", "False", "True"]


def test_a_second_server_is_told_what_is_taken(server, tmp_path):
    refused(labjudge("serve", "--data", server.data, "--port", 0), "already running")
    port = server.url.rpartition(":")[2]
    refused(labjudge("serve", "--port", port, cwd=tmp_path), f"Port {port} is taken")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("serve --database mysql://me:hunter2@db/x", "postgresql://"),
        (
            "serve --port 0 --database postgresql://me:hunter2@{socket}/x",
            "cannot open the database",
        ),
        ("serve --queue localhost:6379", "redis://"),
        ("serve --url judge.example.edu/lab", "with no path"),
        ("serve --time-zone Bangkok", "Asia/Bangkok"),
        ("serve --port 0 --data file/data", "a folder that you can write in"),
        ("serve --port 0 --data damaged", "cannot open the database"),
        ("worker", "Start `labjudge serve`"),
        ("submit file", "LABJUDGE_TOKEN"),
    ],
)
def test_a_wrong_call_gets_one_sentence(arguments, words, tmp_path):
    write(tmp_path, {"file": "", "damaged/labjudge.sqlite3": "no database" * 100})
    socket = str(tmp_path).replace("/", "%2F")
    done = labjudge(*arguments.format(socket=socket).split(), cwd=tmp_path)
    refused(done, words)
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("name", "words"), [("serve", "labjudge[web]"), ("submit", "no such file")]
)
def test_only_the_server_needs_the_web_extra(name, words, tmp_path):
    start = "import sys; sys.modules['django'] = None; from judge.cli import main; exit(main())"
    arguments = [sys.executable, "-c", start, name, *(["lab7.py"] if name == "submit" else [])]
    done = subprocess.run(
        arguments, cwd=tmp_path, env=environment(), capture_output=True, text=True
    )
    refused(done, words)


def test_https_settings_pass_the_deployment_check_and_take_effect(tmp_path):
    assert labjudge("serve", "--check", cwd=tmp_path).returncode == 1
    with Served(tmp_path / "data", "--no-worker", LABJUDGE_URL=SITE) as server:
        checked = labjudge("serve", "--check", "--data", server.data, "--url", SITE)
        assert (checked.returncode, checked.stderr) == (0, "")
        assert get(server, "/login/").headers["Location"] == f"{SITE}/login/"
        proxied = {"Host": "judge.example.edu", "X-Forwarded-Proto": "https"}
        page = get(server, "/login/", **proxied)
        (cookie,) = (each for each in page.headers.get_all("Set-Cookie") if "csrftoken" in each)
        assert page.status == 200 and "Secure" in cookie
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert server.process.returncode == 0


def test_where_processes_are_spawned_and_not_forked(tmp_path):
    """As on macOS, with the runner that has no sandbox."""
    write(tmp_path, {"sitecustomize.py": SPAWNING})
    path = f"{tmp_path}:{ROOT}"
    with Served(tmp_path / "data", "--no-sandbox", PYTHONPATH=path) as server:
        client = Client(server.url, server.enrol(1)[0])
        sent = client.wait(client.send(client.labs()[0], "lab7.py", RIGHT, "scored"))
        assert sent.result["score"] == 10 and "No sandbox" in server.output


def test_submit_from_a_terminal(server, tmp_path):
    (token,) = server.enrol(1)
    write(tmp_path, {'งาน "7".py': RIGHT, "lab7.py": WRONG, "lab7.txt": RIGHT})
    own = {"LABJUDGE_URL": f"{server.url}/labs/1/", "LABJUDGE_TOKEN": token}

    def submit(*arguments):
        return labjudge("submit", *arguments, cwd=tmp_path, **own)

    wrong = submit("lab7.py")
    hint = labjudge("check", tmp_path / "lab7.py", "--course", ROOT, "--json").stdout
    hint = json.loads(hint)["results"][0]["diagnosis"]["hint"]["en"]
    assert wrong.returncode == 1 and " ".join(hint.split()[:4]) in wrong.stdout
    assert submit('งาน "7".py', "--examples").returncode == 0
    right = submit('งาน "7".py', "--json")
    assert (right.returncode, json.loads(right.stdout)["file"]) == (0, "งาน _7_.py")
    refused(submit("lab7.txt"), "does not take")
    refused(submit("lab7.py", "--token", "lj_wrong"), "revoked")
    server.run("opened('hanoi'); Opening.objects.filter(pk=1).update(minutes=0)")
    refused(submit("lab7.py"), "has ended")
    refused(submit("lab7.py", "--lab", "maze"), "hanoi (2)")
    kinds = server.query("SELECT kind FROM labjudge_submission ORDER BY id")
    assert kinds == [("scored",), ("trial",), ("scored",)]
