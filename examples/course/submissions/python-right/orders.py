import csv
import os
import sys
from collections import Counter

source, target = sys.argv[1:]
if not os.path.exists(source):
    print("There is no", source, file=sys.stderr)
    sys.exit(2)
totals = Counter()
for item, count in csv.reader(open(source)):
    totals[item] += int(count)
csv.writer(open(target, "w", newline="")).writerows(sorted(totals.items()))
