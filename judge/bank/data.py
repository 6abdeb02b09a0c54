from judge.bank.files import CLUTTER as CLUTTER  # moved
