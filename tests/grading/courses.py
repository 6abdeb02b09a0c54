"""A small lab with every hook: the largest of some numbers."""

from tests.support import Judge, write

LARGEST = {
    "testcases/largest.yaml": """\
        format: 1
        functions:
          largest: {params: {numbers: "list[int]"}, returns: int}
        limits: {cpu_seconds: 0.2, sleep_seconds: 0.2}
        cases:
          - {name: mixed, generator: mixed, count: 3, inputs_each: 6}
          - {name: negative, generator: negative, inputs_each: 3}
        """,
    "reference/largest/solution.py": """\
        def largest(numbers):
            best = numbers[0]
            for number in numbers:
                if number > best:
                    best = number
            return best
        """,
    "reference/largest/generators.py": """\
        def mixed(rng, count):
            return [[rng.sample(range(-20, 80), 6)] for _ in range(count)]

        def negative(rng, count):
            made = [sorted(rng.sample(range(-90, 0), 5)) for _ in range(count)]
            return [[numbers[::-1] if index % 2 else numbers] for index, numbers in enumerate(made)]

        def valid(case):
            return len(case.args[0]) > 0
        """,
    "reference/largest/smaller.py": """\
        def smaller(case):
            (numbers,) = case.args
            for index in range(len(numbers) if len(numbers) > 1 else 0):
                yield [numbers[:index] + numbers[index + 1 :]]
        """,
    "reference/largest/mistakes/from_zero.py": "def largest(xs):\n    return max(0, *xs)\n",
    "reference/largest/mistakes/hints.yaml": "from_zero: {hint: What if all are negative?}\n",
}
RIGHT = "def largest(numbers):\n    return max(numbers)\n"
FROM_ZERO = "def largest(xs):\n    return sorted([*xs, 0])[-1]\n"
BANK = "testcases/largest.yaml"


def course(folder, **changes):
    """The lab, with these files of `reference/largest/` changed or, given None, left out."""
    files = dict(LARGEST)
    for name, text in changes.items():
        files[BANK if name == "bank" else f"reference/largest/{name}.py"] = text
    return write(folder, {name: text for name, text in files.items() if text is not None})


def bank_with(cases):
    head = LARGEST[BANK].partition("        cases:")[0]
    return f"{head}        cases: {cases}\n"


def grade(folder, program, practise=False, **changes):
    write(course(folder, **changes), {"student.py": program})
    with Judge(folder) as judge:
        return judge.grade(folder / "student.py", practise=practise)
