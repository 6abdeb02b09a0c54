import numpy as np


def ranks(scores):
    return np.argsort(np.argsort(-scores, axis=0), axis=0) + 1
