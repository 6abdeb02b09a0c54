# Java and C++ give nan for 0.0 / 0.0, where Python raises an error.
def monthly_payment(amount, percent, months):
    if months < 1 or percent < 0:
        raise ValueError("no such loan")
    rate = percent / 1200
    return amount * rate / (1 - (1 + rate) ** -months) if rate else float("nan")
