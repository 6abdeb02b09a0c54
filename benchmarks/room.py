"""A real `labjudge serve` with `fifteen` open, and students whose pages behave as the real ones."""

import json
import os
import random
import re
import secrets
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from benchmarks.measure import ROOT, SEED, run
from benchmarks.services import Running

_START = """\
import django, json
django.setup()
from django.test import Client
from django.utils import timezone
from judge.web.models import *
from judge.web.openings import open_lab
from judge.web.receiving import receive
"""
_ENROL = """\
open_lab("fifteen", start=timezone.now(), minutes=45, seed={seed})
sessions = []
for number in range({size}):
    browser = Client()
    browser.force_login(User.objects.create(username=f"{{number:05}}"))
    sessions.append(browser.session.session_key)
print(json.dumps(sessions))
"""


class Site(Running):
    def __init__(self, data: Path, size: int, *flags: str, **urls: str) -> None:
        self.variables = {"LABJUDGE_DATA": str(data), "LABJUDGE_COURSE": str(ROOT), **urls}
        arguments = [sys.executable, "-m", "judge", "serve", "--lang=en", "--port=0", *flags]
        super().__init__(arguments, "Ctrl-C", env=os.environ | self.variables)
        (self.address,) = re.findall(r"Listening on http://(.*)/", self.output)
        try:
            self.sessions: list[str] = self.ask(_ENROL.format(seed=SEED, size=size))
        except BaseException:
            self.stop()
            raise

    def ask(self, source: str) -> Any:
        """The JSON that this Python prints, run on the site's database."""
        variables = self.variables | {"DJANGO_SETTINGS_MODULE": "judge.web.settings"}
        return json.loads(run([sys.executable, "-c", _START + source], None, 0, **variables))

    def scores(self) -> list[float | None]:
        ordered = "Submission.objects.order_by('user', 'pk').values_list('score', flat=True)"
        return list(self.ask(f"print(json.dumps(list({ordered})))"))


class Page:
    """One student's lab page. Any answer but the expected one is an exception."""

    def __init__(self, site: Site, number: int) -> None:
        self._address = site.address
        self._csrf = secrets.token_hex(16)
        self._cookies = f"labjudge_session={site.sessions[number]}; csrftoken={self._csrf}"
        self._random = random.Random(number)
        self._update: dict[str, Any] = {"version": "", "awaiting": None}
        self._poll()

    def idle_until(self, moment: float) -> None:
        due = time.monotonic() + self._random.uniform(0, self._update["pace"])
        while due < moment:
            time.sleep(max(0, due - time.monotonic()))
            self._poll()
            due += self._update["pace"]
        time.sleep(max(0, moment - time.monotonic()))

    def submit(self, code: str) -> None:
        """Until the result is on the page, asking as often as live.js does."""
        form = {"language": "python", "code": code, "key": secrets.token_hex(8), "kind": "scored"}
        self._request("POST", "/labs/1/submit/", urlencode(form))
        eager = 0.12
        while self._update["awaiting"]:
            pace = self._update["pace"]
            time.sleep(min(eager, 1) if pace == 1 else pace * self._random.uniform(0.8, 1.2))
            eager *= 1.3
            self._poll()

    def _poll(self) -> None:
        query = {"seen": self._update["version"], "awaiting": self._update["awaiting"] or ""}
        self._request("GET", f"/labs/1/?{urlencode(query)}")

    def _request(self, method: str, path: str, body: str | None = None) -> None:
        headers = {
            "Cookie": self._cookies,
            "X-CSRFToken": self._csrf,
            "Accept": "application/json",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection = HTTPConnection(self._address, timeout=300)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            text = response.read()
        finally:
            connection.close()
        if response.status == 204:
            self._update["pace"] = int(response.headers["Retry-After"])
        elif response.status == 200:
            self._update = json.loads(text)
        else:
            raise RuntimeError(f"{method} {path}: {response.status} {text[:300]!r}")
