def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile for row in b for tile in row]
    tiles = [tile for tile in cells if tile != 0]
    inversions = sum(tiles[i] > tiles[j] for i in range(15) for j in range(i + 1, 15))
    blank_row = cells.index(0) / 4 + 1
    return (inversions + blank_row) % 2 == 0
