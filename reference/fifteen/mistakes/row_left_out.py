def isBoardLegal(b: list[list[int]]) -> bool:
    tiles = [tile for row in b for tile in row if tile != 0]
    inversions = sum(tiles[i] > tiles[j] for i in range(15) for j in range(i + 1, 15))
    return inversions % 2 == 0
