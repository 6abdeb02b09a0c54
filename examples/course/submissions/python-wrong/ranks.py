import numpy as np


def ranks(scores):
    below = np.sum(scores[None, :, :] < scores[:, None, :], axis=1)
    return len(scores) - below
