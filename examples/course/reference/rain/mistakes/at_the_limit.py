import csv


def dry_days(file, station, limit):
    with open(file, encoding="utf-8", newline="") as lines:
        readings = [row["mm"] for row in csv.DictReader(lines) if row["station"] == station]
    return sum(1 for mm in readings if mm and int(mm) <= limit)
