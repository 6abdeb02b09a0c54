def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile or 16 for row in b for tile in row]
    inversions = sum(cells[i] > cells[j] for i in range(16) for j in range(i + 1, 16))
    blank_row = cells.index(16) // 4 + 1
    return (inversions + blank_row) % 2 == 0
