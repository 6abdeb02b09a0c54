"""A hundred C programs on ten inputs, against `gcc -O2` and then one run for each input."""

import json
import random
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.classes import empty_and_warm
from benchmarks.measure import PRESENT, Labjudge, Row, Workload, faster, on_all_cores, run, seconds

STUDENTS, INPUTS = 100, 10
_PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SORT

int main(void) {
    int n, values[1000];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &values[i]);
    sort_NUMBER(values, n);
    for (int i = 0; i < n; i++) {
        if (i == 0 || values[i] != values[i - 1]) printf("%d\\n", values[i]);
    }
    return 0;
}
"""
_SORTS = (
    """void sort_NUMBER(int a[], int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j + 1 < n - i; j++)
            if (a[j] > a[j + 1]) { int kept = a[j]; a[j] = a[j + 1]; a[j + 1] = kept; }
}""",
    """void sort_NUMBER(int *a, int n) {
    if (n < 2) return;
    int half = n / 2, *b = malloc(n * sizeof *b), i = 0, j = half, k = 0;
    sort_NUMBER(a, half);
    sort_NUMBER(a + half, n - half);
    while (k < n) b[k++] = j == n || (i < half && a[i] <= a[j]) ? a[i++] : a[j++];
    memcpy(a, b, n * sizeof *b);
    free(b);
}""",
    """int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
void sort_NUMBER(int a[], int n) { qsort(a, n, sizeof *a, order); }""",
)


def compare(work: Path) -> list[Row]:
    rng = random.Random(1)
    lists = [rng.choices(range(-99, 100), k=1 + 20 * size) for size in range(INPUTS)]
    cases = [
        {"stdin": _lines([len(each), *each]), "stdout": _lines(sorted({*each}))} for each in lists
    ]
    (work / "testcases").mkdir()
    bank = {"format": 1, "program": {}, "cases": cases}
    (work / "testcases/distinct.yaml").write_text(json.dumps(bank))
    files = [work / f"class/student{number}/distinct.c" for number in range(STUDENTS)]
    for number, file in enumerate(files):
        file.parent.mkdir(parents=True)
        text = _PROGRAM.replace("SORT", _SORTS[number % len(_SORTS)])
        file.write_text(text.replace("NUMBER", str(number)))

    def script(file: Path) -> None:
        run(["gcc", "-O2", file, "-o", program := work / file.parent.name])
        for case in cases:
            if subprocess.check_output([program], input=case["stdin"], text=True) != case["stdout"]:
                raise RuntimeError(f"{file} is wrong on\n{case['stdin']}")

    ours = empty_and_warm(PRESENT._replace(course=work), work / "class", STUDENTS, "distinct")
    baseline = seconds(lambda: on_all_cores(script, files))
    what = f"{STUDENTS} C students on {INPUTS} inputs, against gcc -O2 and a run for each input"
    return [faster(f"{what}, {cache}", time, baseline, 1) for cache, time in ours.items()]


def workloads(_work: Path, _versions: Sequence[Labjudge]) -> Iterator[Workload]:
    """None, as release 0.2 has no C to compare with."""
    return iter(())


def _lines(numbers: Sequence[int]) -> str:
    return "".join(f"{number}\n" for number in numbers)
