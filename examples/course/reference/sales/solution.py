n, k = map(int, input().split())
sales = list(map(int, input().split()))
best = window = sum(sales[:k])
for day in range(k, n):
    window += sales[day] - sales[day - k]
    best = max(best, window)
print(best)
