from contextlib import nullcontext
from functools import partial

import pytest

from judge.parallel import in_parallel


@pytest.mark.parametrize("count", [0, 1, 33, 1000])
def test_every_item_is_done_once_and_in_order(count):
    with in_parallel(partial(nullcontext, hex), range(count), jobs=2) as done:
        assert [*done] == [hex(number) for number in range(count)]
