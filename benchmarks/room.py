"""A real `labjudge serve` with `fifteen` open, and students whose pages behave as the real ones."""

import csv
import json
import os
import random
import re
import secrets
import time
from collections.abc import Iterable
from http.client import HTTPConnection, HTTPResponse
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.measure import Labjudge, on_all_cores, require
from benchmarks.services import Running

_OWN_PASSWORD = "three plain words"


class Browser:
    """Somebody who has logged in. Any answer but the expected one is an exception."""

    def __init__(self, address: str, username: str, first_password: str) -> None:
        self._address = address
        self._cookies = SimpleCookie({"csrftoken": secrets.token_hex(16)})
        self.request("/login/", {"username": username, "password": first_password}, 302)
        self.request("/password/", {"new_password": _OWN_PASSWORD, "again": _OWN_PASSWORD}, 302)

    def request(
        self, path: str, form: dict[str, str] | None = None, status: int = 200
    ) -> tuple[HTTPResponse, str]:
        """GET, or POST the form. "204 No Content" passes for 200."""
        headers = {
            "Cookie": "; ".join(f"{key}={each.coded_value}" for key, each in self._cookies.items()),
            "X-CSRFToken": self._cookies["csrftoken"].value,
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection = HTTPConnection(self._address, timeout=300)
        try:
            connection.request("POST" if form else "GET", path, urlencode(form or {}), headers)
            response = connection.getresponse()
            text = response.read().decode("utf-8-sig")
        finally:
            connection.close()
        if (200 if response.status == 204 else response.status) != status:
            raise RuntimeError(f"{path}: {response.status} {text[:300]!r}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            self._cookies.load(cookie)
        return response, text


class Page:
    """One student's lab page, and the file that they submit."""

    def __init__(self, browser: Browser, file: Path) -> None:
        self.file, self._browser = file, browser
        self._random = random.Random(file.parent.name)
        self._update: dict[str, Any] = {"version": "", "awaiting": None}
        self._sent = 0
        self._poll()

    def idle_until(self, moment: float) -> None:
        due = time.monotonic() + self._random.uniform(0, self._update["pace"])
        while due < moment:
            time.sleep(max(0, due - time.monotonic()))
            self._poll()
            due += self._update["pace"]
        time.sleep(max(0, moment - time.monotonic()))

    def send(self) -> None:
        """Submit the file, with a last line that differs each time."""
        self._sent += 1
        code = f"{self.file.read_text()}SENT = {self._sent}\n"
        form = {"language": "python", "code": code, "key": secrets.token_hex(8), "kind": "scored"}
        self._ask("/labs/1/submit/", form)

    def wait(self, every: float | None = None, what: str = "awaiting") -> None:
        """Ask until the score is on the page: every so many seconds, or as live.js does."""
        eager = 0.12
        while self._update.get(what):
            pace = self._update["pace"]
            usual = min(eager, 1) if pace == 1 else pace * self._random.uniform(0.8, 1.2)
            time.sleep(every or usual)
            eager *= 1.3
            self._poll()

    def wait_for_hints(self, every: float | None = None) -> None:
        self.wait(every, "explaining")

    def submit(self, every: float | None = None) -> None:
        self.send()
        self.wait(every)

    def _poll(self) -> None:
        query = {name: self._update.get(name) or "" for name in ("awaiting", "explaining")}
        self._ask(f"/labs/1/?{urlencode(query | {'seen': self._update['version']})}")

    def _ask(self, path: str, form: dict[str, str] | None = None) -> None:
        response, text = self._browser.request(path, form)
        if response.status == 204:
            self._update["pace"] = int(response.headers["Retry-After"])
        else:
            self._update = json.loads(text)


class Site(Running):
    """A new website, where each student of the class in `submissions` has the lab's page open."""

    def __init__(
        self, version: Labjudge, data: Path, submissions: Path, *flags: str, **urls: str
    ) -> None:
        argv = version.argv("serve", "--lang=en", "--port=0", "--data", data, *flags)
        super().__init__(
            argv, "Ctrl-C", env=os.environ | version.variables | urls, cwd=version.code
        )
        try:
            (self._address,) = re.findall(r"Listening on http://(.*)/", self.output)
            (login,) = re.findall(r"Username: (\S+)\s+Password: (\S+)", self.output)
            self._staff = Browser(self._address, *login)
            seed = self._open_lab()
            self.pages = on_all_cores(self._enrol, sorted(submissions.glob("*/lab7.py")))
            self._expected = version.grade(submissions, "fifteen", seed=seed)
        except BaseException:
            self.stop()
            raise

    def require_scores(self, students: Iterable[int] | None = None) -> None:
        """These students, by default all, must have the scores that `grade` gives them."""
        _, table = self._staff.request("/staff/labs/1/download/scores.csv")
        scores = [float(row["fifteen"]) for row in csv.DictReader(table.splitlines())]
        numbers = [*(students or range(len(self.pages)))]
        require([scores[n] for n in numbers], [self._expected[n] for n in numbers])

    def _open_lab(self) -> int:
        """Open the lab, and return the seed that the site chose."""
        form = {"minutes": "45", "time_zone": "UTC", "counts": "last"}
        self._staff.request("/staff/open/?lab=fifteen", form, 302)
        (seed,) = re.findall(r"--seed (\d+)", self._staff.request("/staff/labs/1/download/")[1])
        return int(seed)

    def _enrol(self, file: Path) -> Page:
        username = file.parent.name
        form = {"username": username, "role": "student"}
        _, slip = self._staff.request("/staff/people/add/", form)
        (password,) = re.findall(r'class="password">(.*?)<', slip)
        return Page(Browser(self._address, username, password), file)
