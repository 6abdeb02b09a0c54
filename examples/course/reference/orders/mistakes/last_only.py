import sys

totals = {}
try:
    with open(sys.argv[1]) as orders:
        for line in orders:
            item, count = line.split(",")
            totals[item] = int(count)
except FileNotFoundError:
    sys.exit(2)
with open(sys.argv[2], "w") as out:
    for item in sorted(totals):
        print(f"{item},{totals[item]}", file=out)
