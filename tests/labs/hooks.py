"""Import one module of an example lab, apart from the same-named modules of the others."""

import importlib.util
import sys
from pathlib import Path

REFERENCE = Path(__file__).parents[2] / "reference"


def load(lab, module):
    folder = REFERENCE / lab
    spec = importlib.util.spec_from_file_location(module, folder / f"{module}.py")
    loaded = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(folder))
    try:
        spec.loader.exec_module(loaded)
    finally:
        sys.path.remove(str(folder))
        for path in folder.glob("*.py"):
            sys.modules.pop(path.stem, None)
    return loaded
