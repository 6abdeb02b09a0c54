def monthly_payment(amount, percent, months):
    if months <= 0 or percent < 0:
        raise ValueError("impossible loan")
    r = percent / 100 / 12
    growth = (1 + r) ** months
    return round(amount * r * growth / (growth - 1), 2)
