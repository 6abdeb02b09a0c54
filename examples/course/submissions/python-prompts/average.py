n = int(input("How many? "))
print(sum(map(int, input("Scores: ").split())) / n)
