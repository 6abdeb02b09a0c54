"""The third-party packages that a lab gives to Python programs."""

from collections.abc import Iterable
from importlib.machinery import PathFinder

from judge.errors import JudgeFault
from judge.sandbox.runtime import site_folders

_PIP_NAMES = {"sklearn": "scikit-learn", "PIL": "pillow", "cv2": "opencv-python"}
_PIP_NAMES |= {"yaml": "pyyaml", "bs4": "beautifulsoup4"}


def pip_name(package: str) -> str:
    return _PIP_NAMES.get(package, package)


def check_installed(packages: Iterable[str]) -> None:
    """A package that the lab promises and the machine lacks is no student's fault."""
    for name in packages:
        if not PathFinder.find_spec(name, [*site_folders()]):
            cure = f"{pip_name(name)} (python -m pip install {pip_name(name)})"
            raise JudgeFault("tool_missing", {"tool": name, "package": cure})
