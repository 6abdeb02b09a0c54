def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile for row in b for tile in row]
    inversions = sum(cells[i] > cells[i + 1] > 0 for i in range(15))
    blank_row = cells.index(0) // 4 + 1
    return (inversions + blank_row) % 2 == 0
