def dry_days(file, station, limit):
    days = 0
    with open(file) as lines:
        for line in lines:
            day, place, mm = line.strip().split(",")
            if mm == "":
                mm = "0"
            if place == station and int(mm) < limit:
                days += 1
    return days
