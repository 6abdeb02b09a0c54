# ตรวจว่ากระดานนี้แก้ได้หรือไม่
from itertools import combinations


def isBoardLegal(b):
    flat = [t for r in b for t in r]
    B = flat.index(0) // 4 + 1
    flat.remove(0)
    L = sum(x > y for x, y in combinations(flat, 2))
    return (L + B) % 2 == 0
