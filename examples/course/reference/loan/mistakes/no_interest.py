def monthly_payment(amount, percent, months):
    if months < 1 or percent < 0:
        raise ValueError("no such loan")
    rate = percent / 1200
    return amount * rate / (1 - (1 + rate) ** -months)
