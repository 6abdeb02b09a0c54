n = int(input())
scores = [int(word) for word in input().split()]
print(round(sum(scores) / n, 2))
