"""A real `labjudge serve` and `labjudge worker`."""

import re
import sqlite3
import subprocess
import sys
import textwrap
from contextlib import closing

import psycopg

from benchmarks.services import Running, until
from tests.support import ROOT, command, environment

__all__ = ["Served", "Worker", "until"]


class Served(Running):
    """`labjudge serve`. `variables` go into its environment, and into that of `run`."""

    def __init__(self, data, *flags, course=ROOT, **variables):
        self.data = data
        own = {"LABJUDGE_DATA": str(data), "LABJUDGE_COURSE": str(course)}
        self.environment = environment(**own, **variables)
        arguments = command("serve", "--jobs", 1, *flags, "--port", 0)
        super().__init__(arguments, "Ctrl-C", env=self.environment)
        address = re.search(r"Listening on (http://.*:(\d+))/", self.output)
        self.url, self.arguments[-1] = address[1], address[2]  # A restart keeps the port.
        login = re.search(r"Username: (\S+)\s+Password: (\S+)", self.output)
        self.username, self.password = login.groups() if login else (None, None)

    def run(self, source):
        """What this Python prints, run on the site's database with models and helpers imported."""
        start = "import django\ndjango.setup()\n"
        start += "from judge.web.models import *\nfrom tests.web.site import *\n"
        done = subprocess.run(
            [sys.executable, "-c", start + textwrap.dedent(source)],
            env=self.environment | {"DJANGO_SETTINGS_MODULE": "judge.web.settings"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def query(self, sql):
        """The rows, straight from the database, whether or not the server runs."""
        if url := self.environment.get("LABJUDGE_DATABASE_URL"):
            connection = psycopg.connect(url, autocommit=True)
        else:
            connection = sqlite3.connect(
                self.data / "labjudge.sqlite3", timeout=60, isolation_level=None
            )
        with closing(connection):
            return connection.execute(sql).fetchall()

    def enrol(self, students, lab="fifteen"):
        """Open the lab as number 1, and give a token for each of that many new students."""
        source = f"""
            from judge.web.tokens import issue_token
            opened({lab!r})
            for number in range({students}):
                account = User.objects.create(username=f"s{{number}}")
                main_course().members.create(account=account, username=account.username)
                print(issue_token(account))
            """
        return self.run(source).split()


class Worker(Running):
    def __init__(self, *flags, cwd=None, **variables):
        arguments = command("worker", "--jobs", 1, *flags)
        super().__init__(arguments, "Ctrl-C", env=environment(**variables), cwd=cwd)
