# นับคู่ที่สลับที่กัน
def isBoardLegal(b):
    a = sum(b, [])
    L = len([1 for i in range(16) for j in range(i) if a[j] > a[i]])
    for r in range(4):
        if 0 in b[r]:
            return (L + r + 1) % 2 == 0
