import sys

totals: dict[str, int] = {}
try:
    with open(sys.argv[1]) as orders:
        for line in orders:
            item, count = line.split(",")
            totals[item] = totals.get(item, 0) + int(count)
except FileNotFoundError:
    sys.exit(2)
with open(sys.argv[2], "w") as out:
    for item in sorted(totals):
        print(f"{item},{totals[item]}", file=out)
