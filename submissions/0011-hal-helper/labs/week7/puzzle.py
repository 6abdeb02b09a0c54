from counting import inversions


def isBoardLegal(b):
    blank_row = [0 in row for row in b].index(True) + 1
    tiles = [t for row in b for t in row if t]
    return (inversions(tiles) + blank_row) % 2 == 0
