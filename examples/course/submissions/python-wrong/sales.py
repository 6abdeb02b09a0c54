from itertools import accumulate

n, k = map(int, input().split())
totals = [0, *accumulate(map(int, input().split()))]
best = 0
for start in range(n - k):
    best = max(best, totals[start + k] - totals[start])
print(best)
