def ranks(scores):
    return (scores[:, None] > scores).sum(axis=1) + 1
