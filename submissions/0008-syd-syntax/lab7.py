def isBoardLegal(b):
    tiles = []
    for i in range(4):
        for j in range(4):
            if b[i][j] == 0:
                row = i + 1
            else:
                tiles.append(b[i][j])
    L = 0
    for i in range(len(tiles)):
        for j in range(i + 1, len(tiles)):
            if tiles[i] > tiles[j]
                L += 1
    return (L + row) % 2 == 0
