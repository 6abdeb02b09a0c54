n = int(input())
scores = [int(word) for word in input().split()]
print(sum(scores) / n)
