def isBoardLegal(b: list[list[int]]) -> bool:
    inversions = 0
    for row in range(4):
        for column in range(4):
            for later_row in range(row, 4):
                for later_column in range(column + 1, 4):
                    if b[row][column] > b[later_row][later_column] > 0:
                        inversions += 1
    blank_row = [0 in row for row in b].index(True) + 1
    return (inversions + blank_row) % 2 == 0
