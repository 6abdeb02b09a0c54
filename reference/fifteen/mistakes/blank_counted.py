def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile for row in b for tile in row]
    inversions = sum(cells[i] > cells[j] for i in range(16) for j in range(i + 1, 16))
    blank_row = cells.index(0) // 4 + 1
    return (inversions + blank_row) % 2 == 0
