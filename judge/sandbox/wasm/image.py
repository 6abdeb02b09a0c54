"""Build the image: a snapshot of a Python that has imported one harness, as machine code.

It is to this sandbox what a warm parent is to the Linux one. No student's code goes into it.
"""

import platform
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from judge.errors import JudgeFault
from judge.i18n import _
from judge.sandbox.cache import cached
from judge.sandbox.model import REPLIES_VARIABLE
from judge.sandbox.runtime import PACKAGE, clean_environment, python_argv, site_folders

MACHINE_CODE, LIBRARY, BYTECODE = "python.cwasm", "python", "bytecode"
"""What the image's folder holds."""
_HERE = Path(__file__).parent
_IMPORT = re.compile(rb"^(?:import|from) (\w+)", re.MULTILINE)
_APP = """\
import sys
sys.dont_write_bytecode = True
from judge.sandbox.wasm.guest.main import WitWorld, warm_up
warm_up({modules}, {environment}, {sites}, "/0/made")
"""


def sites() -> dict[str, Path]:
    """The folders of installed packages, by the paths that componentize-py gives them inside."""
    folders = (Path(each) for each in site_folders() if each.endswith("-packages"))
    return {f"/{number}": folder for number, folder in enumerate(folders, 1)}


def image_folder(harness: str, fallback: Path) -> Path:
    """The image of the package `harness`. It is built in `fallback` if there is no cache."""
    return cached("wasm", _recipe(harness), lambda made: _build(harness, made), fallback)


def _modules(harness: str) -> list[Path]:
    return sorted(PACKAGE.parent.joinpath(*harness.split(".")).glob("*.py"))


@cache
def _recipe(harness: str) -> bytes:
    """Bytes that change when the image would."""
    own = b"\n".join(file.read_bytes() for file in _modules(harness))
    packages = {"componentize_py", "wasmtime", *map(bytes.decode, _IMPORT.findall(own))} - {"judge"}
    installed = [
        (inside, found.name)
        for inside, site in sites().items()
        for name in sorted(packages - sys.stdlib_module_names)
        for found in sorted(site.glob(f"{name}-*.dist-info"))
    ]
    files = [*PACKAGE.glob("languages/python/harness/*.py"), *_HERE.glob("guest/*.py")]
    files += [*_HERE.glob("*.w[ai]t"), _HERE / "host.py", _HERE / "image.py"]
    sources = (file.read_bytes() for file in sorted(files))
    return b"\n".join(
        (
            repr((installed, [*sites()], platform.system(), platform.machine())).encode(),
            own,
            *sources,
        )
    )


def _build(harness: str, made: Path) -> None:
    print(_("Preparing Python for WebAssembly. This is done once."), file=sys.stderr, flush=True)
    done = subprocess.run(
        python_argv(__name__, harness, str(made), *map(str, sites().values())),
        env=clean_environment() | dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(made.parent)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("Stack backtrace")[0].strip()
        raise JudgeFault("sandbox_failed", {"detail": said[-500:] or done.returncode})


def main() -> None:
    """The build has a process of its own, as it takes much memory and leaves threads behind."""
    from componentize_py import componentize
    from wasmtime import wat2wasm
    from wasmtime.component import Component

    from judge.sandbox.wasm.host import engine

    harness, made, *folders = sys.argv[2:]
    app = Path(made).with_name("app")
    shutil.copytree(
        PACKAGE, app / "judge", ignore=shutil.ignore_patterns("example", "web", "*.pyc")
    )
    extension = wat2wasm((_HERE / "startup.wat").read_text())
    (app / "_startup.cpython-314-wasm32-wasi.so").write_bytes(extension)
    text = _APP.format(
        modules=[f"{harness}.{file.stem}" for file in _modules(harness) if file.stem[0] != "_"],
        environment={REPLIES_VARIABLE: "/dev/fd/3"},
        sites=[f"/{number + 1}" for number in range(len(folders))],
    )
    (app / "app.py").write_text(text)
    componentize(
        wit_path=[_HERE / "world.wit"],
        python_path=[str(app), *folders],
        app_name="app",
        output_path=app / "python.wasm",
        worlds=[],
        features=[],
        all_features=False,
        world_module=None,
        module_worlds=[],
        stub_wasi=False,
        import_interface_names=[],
        export_interface_names=[],
        full_names=False,
        intersect_world=None,
    )
    for name in (LIBRARY, BYTECODE):
        (app / "made" / name).rename(Path(made, name))
    component = Component.from_file(engine(), app / "python.wasm")
    Path(made, MACHINE_CODE).write_bytes(component.serialize())
