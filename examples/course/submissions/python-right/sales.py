from itertools import accumulate

n, k = map(int, input().split())
totals = [0, *accumulate(map(int, input().split()))]
print(max(totals[start + k] - totals[start] for start in range(n - k + 1)))
