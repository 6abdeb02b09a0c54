def isBoardLegal(b: list[list[int]]) -> bool:
    cells = [tile for row in b for tile in row]
    inversions = sum(row[i] > row[j] > 0 for row in b for i in range(4) for j in range(i + 1, 4))
    blank_row = cells.index(0) // 4 + 1
    return (inversions + blank_row) % 2 == 0
