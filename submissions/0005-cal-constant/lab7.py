def isBoardLegal(b):
    # TODO
    return True
