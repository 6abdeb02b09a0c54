def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile for row in b for tile in row]
    tiles = [tile for tile in cells[1:] if tile != 0]
    inversions = sum(tile > later for i, tile in enumerate(tiles) for later in tiles[i + 1 :])
    blank_row = cells.index(0) // 4 + 1
    return (inversions + blank_row) % 2 == 0
