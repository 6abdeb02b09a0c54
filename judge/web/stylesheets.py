"""Serve the reports' own style sheets, and nothing else of the folder that they lie in."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.staticfiles.finders import BaseFinder
from django.core.files.storage import FileSystemStorage

from judge import reports

_FOLDER = Path(reports.__file__).with_name("templates")
_PREFIX = "reports"


class ReportStylesheets(BaseFinder):
    def find(self, path: str, find_all: bool = False, **_more: Any) -> Any:
        found = [str(file) for file in _FOLDER.glob("*.css") if path == f"{_PREFIX}/{file.name}"]
        return found if find_all or not found else found[0]

    def list(self, ignore_patterns: object) -> Iterator[tuple[str, FileSystemStorage]]:
        storage = FileSystemStorage(_FOLDER)
        vars(storage)["prefix"] = _PREFIX
        return ((file.name, storage) for file in _FOLDER.glob("*.css"))
