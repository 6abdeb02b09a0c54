def monthly_payment(amount: float, percent: float, months: int) -> float:
    if months < 1 or percent < 0:
        raise ValueError("no such loan")
    if percent == 0:
        return amount / months
    rate = percent / 1200
    return amount * rate / (1 - (1 + rate) ** -months)
