"""Give the website what the reports have: their templates, filters and style sheets."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from django.contrib.messages import get_messages
from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage
from django.templatetags.static import static
from django.urls import reverse
from jinja2 import BaseLoader, ChoiceLoader, Environment

from judge import reports
from judge.reports import pages

_FOLDER = Path(reports.__file__).with_name("templates")
_PREFIX = "reports"


def environment(loader: BaseLoader, **_options: Any) -> Environment:
    shared = pages.environment()
    assert shared.loader is not None
    made = shared.overlay(loader=ChoiceLoader([loader, shared.loader]), cache_size=400)
    made.globals = {**shared.globals, "static": static, "url": _url, "get_messages": get_messages}
    made.globals["parse_time"] = datetime.fromisoformat
    return made


def _url(name: str, *args: object, **kwargs: object) -> str:
    return reverse(name, args=args, kwargs=kwargs)


class ReportStylesheets(BaseFinder):
    """Serves the style sheets, and nothing else of the folder that they lie in."""

    def find(self, path: str, find_all: bool = False, **_more: Any) -> Any:
        found = [str(file) for file in _FOLDER.glob("*.css") if path == f"{_PREFIX}/{file.name}"]
        return found if find_all or not found else found[0]

    def list(self, ignore_patterns: object) -> Iterator[tuple[str, FileSystemStorage]]:
        storage = FileSystemStorage(_FOLDER)
        vars(storage)["prefix"] = _PREFIX
        return ((file.name, storage) for file in _FOLDER.glob("*.css"))
