"""Answers to `twice` that were written apart, and one that was copied."""

import csv

from judge.cli import main
from tests.support import TWICE, write

ORIGINAL = '''\
def twice(n):
    """Double n by its binary digits."""
    sum = 0  # the answer so far
    weight = 2
    while n > 0:
        if n % 2 == 1:
            sum = sum + weight
        weight = weight * 2
        n = n // 2
    return sum
'''
DISGUISED = """\

# All my own work!

def twice(จำนวน):
\tanswer=0
\t# Start with the lowest bit.
\tw=2

\twhile จำนวน>0:
\t\tif จำนวน%2==1: answer=answer+w
\t\tw=w*2
\t\tจำนวน=จำนวน//2
\treturn answer
"""
HONEST = {
    "h1": "def twice(n):\n    return len([k for k in range(n)] + [k for k in range(n, 0, -1)])\n",
    "h2": "def twice(n):\n    if not n:\n        return 0\n    return 1 + 1 + twice(n - 1)\n",
    "h3": "import math\ndef twice(n):\n    return int(math.ldexp(float(n), 1)) or int(bool(n))\n",
    "h4": "def twice(n):\n    d = {i: i << 1 for i in (1, 2, 3, 4, 5)}\n    return d.get(n)\n",
    "h5": "def twice(n):\n    try:\n        return n + n\n    except TypeError:\n        raise\n",
}
LECTURE = """\
def show(rows, width=8):
    for number, row in enumerate(rows, 1):
        cells = [str(cell).rjust(width) for cell in row if cell is not None]
        print(number, *cells, sep="|")
    assert len(rows) < 100 and width > 0

"""


def similar(folder, students, *flags, course=TWICE):
    """Run the command on `{student: text or {file: text}}`, and give the rows of its table."""
    files = {
        f"submissions/{student}/{name}": text
        for student, given in students.items()
        for name, text in (given if isinstance(given, dict) else {"twice.py": given}).items()
    }
    write(folder, course | files)
    assert run(folder, *flags) == 0
    return rows(folder)


def run(folder, *flags):
    arguments = ("--course", folder, "--out", folder / "out", "--jobs", 1, "--lang", "en", *flags)
    return main(["similar", *map(str, arguments)])


def rows(folder):
    with (folder / "out" / "similar.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def pairs(table):
    return [(row["student_a"], row["student_b"]) for row in table]
