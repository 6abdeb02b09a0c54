import numpy as np


def ranks(scores):
    return 1 + np.count_nonzero(scores[:, None, :] > scores[None, :, :], axis=0)
