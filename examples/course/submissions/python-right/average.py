n = int(input())
total = 0
for score in input().split():
    total += int(score)
print(f"{total / n:.4f}")
