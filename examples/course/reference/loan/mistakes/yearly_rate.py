def monthly_payment(amount, percent, months):
    if months < 1 or percent < 0:
        raise ValueError("no such loan")
    if percent == 0:
        return amount / months
    rate = percent / 100
    return amount * rate / (1 - (1 + rate) ** -months)
