def isBoardLegal(b: list[list[int]]) -> bool:
    tiles = []
    for row in range(4):
        for column in range(4):
            if b[row][column] == 0:
                blank_row = row + 1
            else:
                tiles.append(b[row][column])

    inversions = 0
    for i in range(len(tiles)):
        for j in range(i + 1, len(tiles)):
            if tiles[i] > tiles[j]:
                inversions += 1

    return (inversions + blank_row) % 2 == 0
