import os
import sys

if not os.path.exists(sys.argv[1]):
    sys.exit(2)
orders = dict(line.strip().split(",") for line in open(sys.argv[1]))
with open(sys.argv[2], "w") as out:
    for item in sorted(orders):
        out.write(item + "," + orders[item] + "\n")
