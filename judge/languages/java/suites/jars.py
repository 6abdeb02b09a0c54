"""Join JUnit, a lab's own jars and the suite harness into one class path, kept between runs."""

import io
import shutil
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import toolchain
from judge.languages.java.jdk import SHORT_LIVED, TRUSTED_LIMITS, Jdk, open_jdk
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Access

SYSTEM = Path("/usr/share/java")
_HARNESS = Path(__file__).with_name("harness")
# For each runner: a class that it needs, and the jars of Debian's package that give it.
RUNNERS = {
    "Junit4": ("org/junit/runner/JUnitCore.class", "junit4 hamcrest"),
    "Junit5": (
        "org/junit/platform/launcher/Launcher.class",
        "junit-platform-launcher junit-platform-engine junit-platform-commons junit-jupiter-api "
        "junit-jupiter-engine junit-jupiter-params opentest4j apiguardian-api univocity-parsers",
    ),
}


def open_junit(sandbox: Sandbox, own: Sequence[Path], runners: Sequence[str]) -> Jdk:
    """A JDK whose harness has JUnit. The system's jars stand in for any that the lab lacks."""
    jdk, jars = open_jdk(sandbox), [*own]
    names = {name for jar in own for name in _opened(jar).namelist()}
    for runner in runners:
        needed, stems = RUNNERS[runner]
        if needed not in names:
            jars[:0] = system = [SYSTEM / f"{stem}.jar" for stem in stems.split()]
            if not all(map(Path.is_file, system)):
                cure = f"{runner.lower()} (apt), or put its jars in the lab's folder"
                raise JudgeFault("tool_missing", {"tool": f"JUnit {runner[-1]}", "package": cure})
    sources = {n: (_HARNESS / f"{n}.java").read_bytes() for n in ("Guard", "SuiteRun", *runners)}
    digests = [sha256(jar.read_bytes()).digest() for jar in jars]

    def build(folder: Path) -> None:
        files = _contents(jars) | _files_in(jdk.harness)
        with sandbox.box(jdk.access) as box:
            library = box.write("library.jar", _zipped(files))
            paths = [str(box.write(f"{name}.java", text)) for name, text in sources.items()]
            javac = ("com.sun.tools.javac.Main", "-XDstringConcat=inline", "-proc:none", "-nowarn")
            command = jdk.command(box, *SHORT_LIVED, *javac, "-cp", str(library), "-d", ".", *paths)
            with box.start(command, TRUSTED_LIMITS) as run:
                if (result := run.finish(TRUSTED_LIMITS)).status:
                    raise toolchain.fault("java", result)
                (folder / "suite.jar").write_bytes(_zipped(files | _files_in(box.scratch)))

    recipe = b"".join((bytes(jdk.harness), *sources.values(), *digests))
    folder = toolchain.cached(sandbox, jdk.java, recipe, build)
    return _reading(replace(jdk, harness=folder / "suite.jar"), folder)


def with_archive(
    sandbox: Sandbox, jdk: Jdk, runners: Sequence[str], request: bytes
) -> tuple[Jdk, Path]:
    """Keep JUnit's classes as the JVM has loaded them for `request`, which halves its start."""

    def build(folder: Path) -> None:
        limits = replace(TRUSTED_LIMITS, scratch_mb=200)
        with sandbox.box(jdk.access) as box:
            flags = ("-XX:+IgnoreUnrecognizedVMOptions", "-XX:ArchiveClassesAtExit=classes.jsa")
            command = jdk.command(box, *flags, "-Xmx256m", "labjudge.SuiteRun", *runners)
            with box.start(command, limits, request) as run:
                if run.finish(limits).status == 0:  # Before JDK 13 there is then no file.
                    shutil.copytree(box.scratch, folder, dirs_exist_ok=True)

    folder = toolchain.cached(sandbox, jdk.java, b"archive" + bytes(jdk.harness), build)
    return _reading(jdk, folder), folder / "classes.jsa"


def _reading(jdk: Jdk, folder: Path) -> Jdk:
    return replace(jdk, access=Access((*jdk.access.read, str(folder)), jdk.access.execute))


def _opened(jar: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(jar.read_bytes()))
    except zipfile.BadZipFile as error:
        raise JudgeFault("suite_broken", {"file": jar.name, "detail": str(error)}) from None


def _contents(jars: Sequence[Path]) -> dict[str, bytes]:
    """Without their manifests, which name other jars that the sandbox could not read."""
    files: dict[str, bytes] = {}
    for archive in map(_opened, jars):
        for name in archive.namelist():
            if name.startswith("META-INF/services/") and name[-1] != "/":
                files[name] = files.get(name, b"") + archive.read(name) + b"\n"
            elif not name.startswith(("META-INF/", "module-info")) and name[-1] != "/":
                files.setdefault(name, archive.read(name))
    return files


def _files_in(folder: Path) -> dict[str, bytes]:
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*.class")}


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
