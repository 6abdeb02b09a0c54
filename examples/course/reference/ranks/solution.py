import numpy as np
from numpy.typing import NDArray


def ranks(scores: NDArray[np.int64]) -> NDArray[np.int64]:
    beaten = scores[:, np.newaxis] < scores
    ahead: NDArray[np.int64] = beaten.sum(axis=1)
    return ahead + 1
