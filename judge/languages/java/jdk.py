"""Find the JDK, build the harness with it once, and start its JVMs."""

import re
import shutil
import subprocess
from pathlib import Path

from msgspec import Struct

from judge.errors import JudgeFault
from judge.languages import toolchain
from judge.languages.java.description import JAVAC
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Access, Executable, Limits

TRUSTED_LIMITS = Limits(cpu_seconds=60, sleep_seconds=30, memory_mb=1024)
"""For work that involves no student's code."""
SHORT_LIVED = ("-XX:TieredStopAtLevel=1",)
"""javac never runs long enough to repay the optimising compiler."""

_HARNESS = Path(__file__).with_name("harness")
# Debian keeps these in /etc, behind links.
_SETTINGS = ("lib/jvm.cfg", "lib/security/*", "conf/*.properties", "conf/security/**/*.*")
_FLAGS = (
    # The same threads, heap and text on every machine.
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    *(f"-D{name}.encoding=UTF-8" for name in ("file", "stdout", "stderr")),
    "-DONLINE_JUDGE=true",
    # Nothing of the JVM's own in /tmp or on stdout.
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-Xlog:disable",
    # A depth of 10,000 with large frames, yet an endless recursion ends soon.
    "-Xss8m",
    # Else compiled code throws exceptions that have no line.
    "-XX:-OmitStackTraceInFastThrow",
    # From JDK 18, reflection would generate classes for each fresh loader.
    "-Djdk.reflect.useNativeAccessorOnly=true",
)


class Jdk(Struct, frozen=True):
    java: Path
    harness: Path
    access: Access

    def command(self, box: Box, *arguments: str) -> Executable:
        return _command(self.java, box, "-cp", str(self.harness), *arguments)


def open_jdk(sandbox: Sandbox) -> Jdk:
    home = find_home()
    java = Path(shutil.which("java", path=home / "bin") or "")
    links = {str(path.resolve()) for pattern in _SETTINGS for path in home.glob(pattern)}
    access = Access(read=(str(home), *sorted(links)), execute=(str(java),))
    sources = {path.name: path.read_bytes() for path in sorted(_HARNESS.glob("*.java"))}

    def build(folder: Path) -> None:
        with sandbox.box(access) as box:
            paths = [str(box.write(name, text)) for name, text in sources.items()]
            javac = ("com.sun.tools.javac.Main", "-XDstringConcat=inline", "-d", ".", *paths)
            with box.start(
                _command(java, box, *SHORT_LIVED, "-Xmx256m", *javac), TRUSTED_LIMITS
            ) as run:
                if (result := run.finish(TRUSTED_LIMITS)).status:
                    raise toolchain.fault("java", result)
                shutil.copytree(box.scratch, folder, dirs_exist_ok=True)

    harness = toolchain.cached(sandbox, java, b"".join(sources.values()), build)
    return Jdk(java, harness, Access((*access.read, str(harness)), access.execute))


def _command(java: Path, box: Box, *arguments: str) -> Executable:
    argv = (str(java), *_FLAGS, f"-Djava.io.tmpdir={box.scratch}", *arguments)
    return Executable(argv, reserves_memory=True)


def find_home() -> Path:
    javac = toolchain.find(JAVAC)
    home = javac.resolve().parents[1]
    if not _is_modern_jdk(home):
        # A stand-in, as macOS and version managers put on PATH, has to be asked.
        asking = [str(javac), "-J-XshowSettings:properties", "-version"]
        said = subprocess.run(asking, capture_output=True, text=True, errors="replace").stderr
        if found := re.search(r"java\.home = (.+)", said):
            home = Path(found[1])
    if not _is_modern_jdk(home):
        raise JudgeFault(
            "tool_missing", {"tool": "javac 11+", "package": JAVAC.installers["linux"]}
        )
    return home


def _is_modern_jdk(home: Path) -> bool:
    """Whether it has modules, as each since 9 does. Not every build has a `release` file."""
    return (home / "lib" / "modules").is_file() and bool(shutil.which("java", path=home / "bin"))
