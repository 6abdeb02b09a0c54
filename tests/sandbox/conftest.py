import tempfile
from pathlib import Path

import pytest

from tests.sandbox.users import ordinary_user, root_user


@pytest.fixture(scope="session")
def _ordinary():
    with tempfile.TemporaryDirectory() as folder:
        yield ordinary_user(Path(folder))


@pytest.fixture(scope="module", params=["root", "ordinary"])
def user(request):
    return root_user() if request.param == "root" else request.getfixturevalue("_ordinary")
