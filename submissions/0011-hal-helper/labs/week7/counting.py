def inversions(items):
    return sum(a > b for i, a in enumerate(items) for b in items[i + 1:])
