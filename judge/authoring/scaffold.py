"""The files of a new course, and of a new lab."""

import re
from string import Template

from judge import kinds
from judge.authoring.writing import already_there
from judge.course.bank import SCHEMA_FILE, schema_json
from judge.course.folder import RESERVED_IDS, Course, example_course
from judge.errors import UsageError
from judge.i18n import _

_MOST_LETTERS = 60
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def course_files() -> dict[str, bytes]:
    root = example_course().root
    files = {
        file.relative_to(root).as_posix(): file.read_bytes()
        for part in ("testcases", "reference", "submissions")
        for file in sorted((root / part).rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    return for_editors(files) | schema_file()


def schema_file() -> dict[str, bytes]:
    return {SCHEMA_FILE: schema_json()}


def lab_files(lab: str, kind: str) -> dict[str, bytes]:
    # A student's file is matched to its lab by its function, so each lab's has its own name.
    words = re.findall("[A-Za-z0-9]+", lab)
    names = {"function": "_".join(["solve", *words]), "Lab": "".join(map(str.capitalize, words))}
    names["module"] = "_".join(words) if words and words[0].isidentifier() else names["function"]
    folder, files = kinds.templates()[kind], {}
    for file in sorted(folder.rglob("*.in")):
        own = file.relative_to(folder).with_suffix("").as_posix()
        name = f"testcases/{lab}.yaml" if own == "bank.yaml" else f"reference/{lab}/{own}"
        files[name] = Template(file.read_text("utf-8")).substitute(names, lab=lab).encode()
    return for_editors(files)


def check_id(course: Course, lab: str) -> None:
    """It names files on any system, and a column of the scores."""
    if not re.fullmatch(rf"[^\W_][\w\u0e31-\u0e4e-]{{0,{_MOST_LETTERS - 1}}}", lab):
        message = _(
            "`{name}` cannot be a lab's id. Use up to {limit} letters, digits, `-` and `_`."
        )
        raise UsageError(message.format(name=lab, limit=_MOST_LETTERS))
    folded = lab.casefold()
    if folded in (*RESERVED_IDS, "testcases", "reference") or _DEVICES.fullmatch(folded):
        raise UsageError(_("`{name}` is reserved. Choose another id.").format(name=lab))
    for path in (*course.root.glob("testcases/*.*"), *course.root.glob("reference/*")):
        if path.stem.casefold() == folded:
            raise already_there(path)


def for_editors(files: dict[str, bytes]) -> dict[str, bytes]:
    """Each bank gets the line by which an editor finds the schema."""
    line = f"# yaml-language-server: $schema=../{SCHEMA_FILE}\n".encode()
    return {
        name: line + data if name.startswith("testcases/") else data for name, data in files.items()
    }
