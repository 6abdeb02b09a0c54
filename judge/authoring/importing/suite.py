"""A pytest, unittest, gradescope-utils or JUnit suite, whose files come along unchanged."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from judge.authoring.importing.model import Imported, is_inside, read_bytes, read_text, unreadable
from judge.bank.files import CLUTTER
from judge.errors import UsageError
from judge.i18n import _
from judge.kinds.suite.files import named_files, with_helpers
from judge.languages.registry import language_of
from judge.languages.suites.model import LANGUAGES, Suite
from judge.languages.suites.session import framework

_MOST_FILES = 20_000
_LIMITS = {"cpu_seconds": 5, "sleep_seconds": 5, "memory_mb": 1024}
_PROJECT_FILES = ("conftest.py", "run_autograder", "pom.xml", "build.gradle", "build.gradle.kts")
_TESTS_WORD = re.compile(r"(?i)^tests?_?|_?tests?$")
_RIGHT = re.compile(r"(?i)(?<![a-z])(?:solutions?|soln|correct|reference)(?![a-z])")
_WRONG = re.compile(r"(?i)incorrect|incomplete|wrong|buggy|mistake")
_HELPER = re.compile(r"(?i)test|help|util|fixture|__init__")
_SETTINGS = ("setup.sh", "requirements.txt", "pytest.ini", "tox.ini", *_PROJECT_FILES[2:])


def read(path: Path, lab: str) -> Imported | None:
    path = path.resolve()
    given = {file: read_text(file) for file in _files_in(path) if _may_be_tests(file, path)}
    found = {f: _language(f) for f, text in given.items() if framework(_language(f)).is_tests(text)}
    if not found:
        return None
    language = Counter(found.values()).most_common(1)[0][0]
    root = _root(path, next(iter(found)), given[next(iter(found))])
    files = {file.relative_to(root).as_posix(): file for file in _files_in(root)}
    texts = {name: read_text(file) for name, file in files.items() if language_of(name) == language}
    tests = tuple(name for name in texts if files[name] in found)
    subjects = _subjects(Suite(language, root, tests, (), texts), files, lab)
    suite = with_helpers(Suite(language, root, tests, subjects), texts)
    data = named_files(suite, [name for name in files if name not in subjects])
    kept = (*suite.code, *data, *framework(language).libraries(files))
    kept += tuple(name for name in files if re.fullmatch(r"statement(\.\w\w)?\.md", name))

    first = PurePosixPath(subjects[0])
    bank: dict[str, Any] = {"file": str(first.with_suffix(""))}
    bank |= {"hand_in": [PurePosixPath(each).name for each in subjects]} if subjects[1:] else {}
    bank |= {"suite": [*tests], "limits": _LIMITS}
    bank |= {"tests": settings} if (settings := _settings(suite, texts)) else {}
    imported = Imported(framework(language).title(suite), bank)
    imported.files = {name: read_bytes(files[name]) for name in kept}
    _add_programs(imported, suite, files, texts)
    for file in (file for file in found if found[file] != language):
        message = _("{file} is in another language. Import it by itself.")
        imported.left_out.append(message.format(file=file.relative_to(root)))
    for name in (name for name in _SETTINGS if name in files):
        message = _("{file} is not used. Install the packages that it names beside labjudge.")
        imported.left_out.append(message.format(file=name))
    for name in (name for name in tests if "@leaderboard" in texts[name]):
        imported.left_out.append(_("{file}: there is no leaderboard.").format(file=name))
    return imported


def _language(file: Path) -> str:
    name = language_of(file.name) or ""
    return name if name in LANGUAGES and file.suffix != ".ipynb" else ""


def _may_be_tests(file: Path, given: Path) -> bool:
    """In a folder, by the rule of a Python runner; Java has none."""
    if file == given or file.suffix != ".py":
        return bool(_language(file))
    return bool(_TESTS_WORD.search(file.stem)) and file.stem != "conftest"


def _files_in(top: Path) -> Iterator[Path]:
    """Without what tools, and labjudge itself, have put there."""
    if top.is_file():
        yield top
    count = 0
    for folder, folders, names in os.walk(top):
        ours = (
            ("testcases", "reference", "out") if any(Path(folder).glob("testcases/*.yaml")) else ()
        )
        passed = (*CLUTTER, *ours, "node_modules", "target", "site-packages")
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in passed)
        if (count := count + len(names)) > _MOST_FILES:
            raise unreadable(top, _("It has more than {count} files.").format(count=_MOST_FILES))
        own = (Path(folder, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in own if is_inside(file, top))


def _root(given: Path, first: Path, text: str) -> Path:
    """The folder in which the suite's own runner is started."""
    root = given if given.is_dir() else given.parent
    package = re.search(r"(?m)^\s*package\s+([\w.]+)\s*;", text)
    below = "/" + package[1].replace(".", "/") if package else ""
    home = re.sub(rf"(/src(/(test|main)/java)?)?{below}$", "", first.parent.as_posix())
    root = min(root, Path(home or "/"), key=lambda folder: len(folder.parts))
    while root != root.parent and (
        root.name in ("test", "tests")
        or (root / "__init__.py").is_file()
        or (root != given and any((root.parent / name).is_file() for name in _PROJECT_FILES))
    ):
        root = root.parent
    return root


def _subjects(suite: Suite, files: dict[str, Path], lab: str) -> tuple[str, ...]:
    """The files that students write, by the surest sign that there is. `code` has all code."""
    reader, texts = framework(suite.language), suite.code
    plain = [n for n in texts if not any(w.search(os.path.dirname(n)) for w in (_RIGHT, _WRONG))]
    used = {PurePosixPath(f) for name in suite.tests for f in reader.used(name, texts[name], plain)}
    said = {
        name: read_text(files[name]) for name in (*_SETTINGS, "run_autograder") if name in files
    }
    packages = re.findall(r"\w+", said.get("requirements.txt", "").replace("-", "_"))
    used = {f for f in used if not _RIGHT.search(str(f.parent)) and str(f) not in suite.tests}
    used = {f for f in used if f.stem not in packages}
    used = {f for f in used if not _RIGHT.search(f.stem)} or used
    copied = re.findall(r"/submission/([\w.]+)", said.get("run_autograder", ""))
    named = {_TESTS_WORD.sub("", PurePosixPath(name).stem).lower() for name in suite.tests}
    solved = {f.name for f in map(PurePosixPath, texts) if _RIGHT.search(str(f.parent))}
    absent = {f for f in used if str(f) not in texts}
    present = {f for f in used - absent if not _HELPER.search(str(f))}
    found = (
        {f for f in used if f.name in copied}
        or {
            f
            for f in used
            if f.stem.lower() in named or (f.name in solved and f in absent | present)
        }
        or {f for f in used if f.stem.lower() == lab.lower()}
        or next((each for each in (absent, present) if len(each) == 1), set())
    )
    if not (found or absent or present):
        message = _("The tests in {file} use no file of Python or Java that students could write.")
        raise UsageError(message.format(file=files[suite.tests[0]]))
    if len({file.parent for file in found}) != 1:
        message = _(
            "It is not clear which file students write: {names}. Give one file of tests, or give "
            "--lab the name of the students' file without its ending."
        )
        raise UsageError(message.format(names=", ".join(sorted(map(str, found or used))[:10])))
    return tuple(sorted(map(str, found)))


def _settings(suite: Suite, texts: dict[str, str]) -> dict[str, dict[str, Any]]:
    """What the names of the files, and gradescope-utils' runner, say of the tests."""
    hides = r"""JSONTestRunner\([^)]*\bvisibility\s*=\s*['"](?!visible)"""
    all_hidden = any(re.search(hides, text) for text in texts.values())
    weighted = any("@weight(" in text for text in suite.code.values())
    settings: dict[str, dict[str, Any]] = {"*": {"visible": False}} if all_hidden else {}
    for name in suite.tests:
        if re.search(r"(?i)hidden|secret", PurePosixPath(name).stem):
            settings[name] = {"visible": False}
        for member in framework(suite.language).members(texts[name]) if weighted else ():
            head, _def, function = texts[name][member.start : member.end].partition("def ")
            if not function.startswith("test") or re.search("skip|@leaderboard|class ", head):
                continue
            own: dict[str, Any] = {} if re.search("@weight|@partial", head) else {"points": 0}
            if all_hidden and re.search(r"@visibility\(.visible", head):
                own["visible"] = True
            settings |= {min(member.names): own} if own else {}
    return settings


def _add_programs(
    imported: Imported, suite: Suite, files: dict[str, Path], texts: dict[str, str]
) -> None:
    """The right and wrong versions of the students' files. None is made a starter by a guess."""
    for subject in map(PurePosixPath, suite.subjects):
        alone = not suite.subjects[1:]
        names = (subject.stem, f"{subject.stem}_solution", *(["solution"] if alone else []))
        versions = [n for n in texts if PurePosixPath(n).stem in names and n != str(subject)]
        right = [name for name in versions if _RIGHT.search(name) and not _WRONG.search(name)]
        if str(subject) in texts and right:
            message = _("{file} is left out. If students start from it, save it as {starter}.")
            starter = f"starter{subject.suffix}" if alone else f"starter.{subject.name}"
            imported.left_out.append(message.format(file=subject, starter=starter))
        elif str(subject) in texts:
            right = [str(subject)]
        for name in right[:1]:
            place = f"solution{subject.suffix}" if alone else f"solution/{subject.name}"
            imported.files[place] = read_bytes(files[name])
            needs = with_helpers(replace(suite, tests=(name,)), texts).code
            for helper in sorted(needs.keys() - {name, *suite.code, *suite.subjects, *versions}):
                if texts[helper].strip() and PurePosixPath(helper).stem != "conftest":
                    message = _("{file} is left out. Add it to `provides` or to `hand_in`.")
                    imported.left_out.append(message.format(file=helper))
        for name in (name for name in versions if alone and _WRONG.search(name)):
            place = f"mistakes/{PurePosixPath(name).parent.name}{subject.suffix}"
            imported.files[place] = read_bytes(files[name])
