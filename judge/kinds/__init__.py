"""What a lab can ask for. Each kind is a folder here, named for the bank key that chooses it."""

NAMES = ("functions", "program")
