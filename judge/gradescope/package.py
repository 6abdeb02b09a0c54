"""Write the autograder zip: two scripts, the chosen labs and this copy of labjudge."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import msgspec

from judge.bank.model import Lab
from judge.course.folder import Course
from judge.course.lab_files import files_below, pip_requirements
from judge.errors import UsageError
from judge.gradescope.run import COURSE, SETTINGS, Settings, try_labs
from judge.grading.service import new_seed
from judge.i18n import _, language
from judge.languages.registry import LANGUAGES
from judge.languages.suites.session import framework
from judge.sandbox.choice import native_sandbox
from judge.sandbox.cleanup import temporary_folder
from judge.sandbox.runtime import PACKAGE

NAME = "autograder.zip"
_SCRIPTS = Path(__file__).with_name("scripts")
# A wheel's example course would be other labs' solutions, and the rest is of no use there.
_NOT_SHIPPED = ("example", "similarity", "web")

Files = Iterator[tuple[str, bytes]]


def write_autograder(
    course: Course, labs: Sequence[Lab], out: Path, seed: int | None, allow_unconfined: bool
) -> Path:
    """Write it in the folder `out`. Without `seed`, the draw of the zip that it replaces stays."""
    target = out / NAME
    seed = _earlier_seed(target) if seed is None else seed
    settings = Settings(seed=seed, allow_unconfined=allow_unconfined, language=language())
    try_labs(course, labs, seed, native_sandbox())
    files = dict(
        (
            *_scripts(labs),
            (SETTINGS, msgspec.json.format(msgspec.json.encode(settings)) + b"\n"),
            *_labjudge(labs),
            *_course(course, labs),
        )
    )
    try:
        out.mkdir(parents=True, exist_ok=True)
        with temporary_folder(out) as staging:
            _zip(staging / NAME, files)
            os.replace(staging / NAME, target)
    except (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        message = _("{folder}: {reason}. Give --out a folder that you can write in.")
        raise UsageError(message.format(folder=out, reason=error.strerror)) from error
    return target


def _earlier_seed(target: Path) -> int:
    with (
        suppress(OSError, KeyError, zipfile.BadZipFile, msgspec.DecodeError),
        zipfile.ZipFile(target) as earlier,
    ):
        return msgspec.json.decode(earlier.read(SETTINGS), type=Settings).seed
    return new_seed()


def _scripts(labs: Sequence[Lab]) -> Files:
    tools = (
        LANGUAGES[name].tool for name in sorted({n for lab in labs for n in lab.needed_languages})
    )
    needs = "".join(f"need {tool.command} {tool.apt_package}\n" for tool in tools if tool)
    suites = [lab.suite.whole for lab in labs if lab.suite]
    packages = {each for s in suites for each in framework(s.language).system_packages(s)}
    needs += "".join(f"missing+=({package})\n" for package in sorted(packages))
    for name in ("setup.sh", "run_autograder"):
        # As text, since a checkout on Windows may have line ends that bash cannot read.
        text = (_SCRIPTS / name).read_text(encoding="utf-8")
        yield name, text.replace("# COMPILERS\n", needs).encode()


def _labjudge(labs: Sequence[Lab]) -> Files:
    try:
        own = metadata.distribution("labjudge")
    except metadata.PackageNotFoundError:
        message = _("labjudge is not installed, so its needs are unknown. Install it with pip.")
        raise UsageError(message) from None
    needs = [each for each in own.requires or () if "extra ==" not in each]
    # Gradescope's containers may have no Landlock.
    needs += [each.split(";")[0] for each in own.requires or () if re.search(r"== .wasm.$", each)]
    needs += pip_requirements(labs)
    yield "requirements.txt", "".join(f"{each}\n" for each in needs).encode()
    about = f"Metadata-Version: 2.1\nName: labjudge\nVersion: {own.version}\n"
    yield f"labjudge-{own.version}.dist-info/METADATA", about.encode()
    for file in files_below(PACKAGE):
        if (name := file.relative_to(PACKAGE)).parts[0] not in _NOT_SHIPPED:
            yield f"judge/{name.as_posix()}", file.read_bytes()


def _course(course: Course, labs: Sequence[Lab]) -> Files:
    for file in (file for lab in labs for file in course.files_of(lab)):
        yield f"{COURSE}/{file.relative_to(course.root).as_posix()}", file.read_bytes()


def _zip(path: Path, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes would be ignored.
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
