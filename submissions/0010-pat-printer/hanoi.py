def hanoi(n, source, target, spare):
    if n == 1:
        print("Move disk 1 from", source, "to", target)
        return
    hanoi(n - 1, source, spare, target)
    print("Move disk", n, "from", source, "to", target)
    hanoi(n - 1, spare, target, source)


def minMoves(n):
    if n == 1:
        return 1
    return 2 * minMoves(n - 1) + 1


hanoi(3, "A", "C", "B")
