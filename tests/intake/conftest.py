from itertools import count

import pytest

from tests.downloads import zipped
from tests.intake.classes import Class
from tests.support import write


@pytest.fixture(params=["zipped", "unpacked"])
def opened(request, tmp_path):
    """Whatever holds for a zip holds for its folder."""
    numbers = count()

    def open_(entries, *arguments):
        place = tmp_path / f"download{next(numbers)}"
        if request.param == "zipped":
            return Class(zipped(place.with_suffix(".zip"), entries), *arguments)
        return Class(write(place, entries), *arguments)

    return open_


@pytest.fixture
def in_zip(tmp_path):
    return lambda entries: Class(zipped(tmp_path / "class.zip", entries))
