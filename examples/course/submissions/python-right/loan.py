def monthly_payment(amount, percent, months):
    if months <= 0 or percent < 0:
        raise ValueError("impossible loan")
    growth = 1 + percent / 100 / 12
    return round(amount / sum(growth**-month for month in range(1, months + 1)), 2)
