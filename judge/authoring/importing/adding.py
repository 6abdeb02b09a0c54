"""Recognise an assignment, and add it to a course as a lab."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, is_zipfile

import yaml

from judge.authoring.importing import SOURCES
from judge.authoring.importing.model import Imported, unreadable
from judge.authoring.scaffold import check_id, for_editors, schema_file
from judge.authoring.writing import write_new
from judge.bank.files import CLUTTER
from judge.course.bank import FORMAT
from judge.course.folder import Course
from judge.errors import UsageError
from judge.grading.service import Grader
from judge.i18n import _
from judge.reports.wording import sentence
from judge.sandbox.choice import native_sandbox, open_sandbox

_MOST_FILES, _MOST_BYTES = 20_000, 1 << 30
_SOLUTION = re.compile("solution[./]")
_COMMON_NAMES = ("test", "tests", "autograder", "dist", "source", "src")


def default_id(path: Path) -> str:
    """The assignment's own name, which a folder such as `hw01/tests` does not have."""
    path = path.resolve()
    names = (path.name if path.is_dir() else path.stem, *(each.name for each in path.parents))
    name = next(each for each in names if each not in _COMMON_NAMES)
    name = re.sub(r"-autograder_[\dT_]+$|^test_|_test$|_TEST$|(?<=\w)Tests?$", "", name)
    return re.sub(r"[^\w\u0e31-\u0e4e-]+", "_", name).strip("_-")[:60] or "lab"


def recognise(path: Path, lab: str) -> Imported:
    if not path.exists():
        raise UsageError(_("There is no {path}. Correct the name.").format(path=path))
    with _opened(path) as top:
        for name in SOURCES:
            source = import_module(f"judge.authoring.importing.{name}")
            try:
                imported: Imported | None = source.read(top, lab)
            except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
                # These formats have no schema, so a setting of the wrong shape shows only in use.
                raise unreadable(path, repr(error)) from None
            if imported:
                return imported
    message = _(
        "{path} has no tests that labjudge knows. Give a test suite, an Otter or OK assignment, "
        "a Python file with doctests, or a Kattis package."
    )
    raise UsageError(message.format(path=path))


def add_lab(course: Course, lab: str, imported: Imported) -> bool:
    """Write the lab, whole or not at all. False if the course has just this lab already."""
    if "suite" in imported.bank and any(map(_SOLUTION.match, imported.files)):
        _try_solution(lab, imported)
    files = _lab_files(lab, imported)
    there = {course.root / name: data for name, data in files.items()}
    if all(file.is_file() and file.read_bytes() == data for file, data in there.items()):
        return False
    try:
        check_id(course, lab)
    except UsageError as error:
        raise UsageError(f"{error} " + _("Name the new lab with --lab.")) from None
    with TemporaryDirectory() as trial:
        write_new(Path(trial), files)
        try:
            for each in Course(Path(trial)).labs():
                if each.suite and each.suite.fault:
                    raise UsageError(sentence(each.suite.fault))
        except UsageError as error:
            message = _("This would not make a working lab, so nothing was imported: {cause}")
            cause = str(error).replace(f"{Path(trial).as_posix()}/", "")
            raise UsageError("\n".join([*imported.left_out, message.format(cause=cause)])) from None
    schema = {n: data for n, data in schema_file().items() if not (course.root / n).exists()}
    write_new(course.root, files | schema)
    return True


def _try_solution(lab: str, imported: Imported) -> None:
    """Leave out a solution that fails. It may be a starter, and would stop all grading."""
    with TemporaryDirectory() as trial, suppress(UsageError):
        write_new(Path(trial), _lab_files(lab, imported))
        with open_sandbox(native_sandbox(), [Path(trial)]) as sandbox:
            fault = Grader(Course(Path(trial)).labs()[0], sandbox, 0).drawn.fault
        if fault and fault.code == "reference_failed":
            files = imported.files.items()
            imported.files = {name: data for name, data in files if not _SOLUTION.match(name)}
            message = _("The lab has no solution, as the one that was found fails: {cause}")
            imported.left_out.append(message.format(cause=sentence(fault)))


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else None)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


def _lab_files(lab: str, imported: Imported) -> dict[str, bytes]:
    bank = {"format": FORMAT} | imported.bank
    text = yaml.dump(bank, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
    return (
        for_editors({f"testcases/{lab}.yaml": text.encode()})
        | {f"testcases/{lab}/{name}": data for name, data in imported.inputs.items()}
        | {f"reference/{lab}/{name}": data for name, data in imported.files.items()}
    )


@contextmanager
def _opened(path: Path) -> Iterator[Path]:
    """The path itself or, for a zip, a folder with what it holds."""
    if not (path.is_file() and is_zipfile(path)):
        yield path
        return
    with TemporaryDirectory() as folder:
        try:
            with ZipFile(path) as archive:
                items = archive.infolist()
                if len(items) > _MOST_FILES or sum(i.file_size for i in items) > _MOST_BYTES:
                    message = _("It has more than {count} files, or {limit} MB of them.")
                    limits = {"count": _MOST_FILES, "limit": _MOST_BYTES >> 20}
                    raise unreadable(path, message.format(**limits))
                archive.extractall(folder)
        except (BadZipFile, RuntimeError) as error:
            raise unreadable(path, error) from None
        tops = [p for p in Path(folder).iterdir() if p.name not in (*CLUTTER, "__MACOSX")]
        yield tops[0] if len(tops) == 1 and tops[0].is_dir() else Path(folder)
