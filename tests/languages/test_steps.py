"""An input is a list of steps, which share one load of the code."""

import pytest

from judge.languages.model import Call, Code, Signature, Source, Task
from judge.languages.program import built
from judge.sandbox.model import Limits
from judge.values import Type

LIMITS = Limits(cpu_seconds=3)
COUNTERS = {
    "count.py": """
total = 0
def add(n):
    global total
    if n < 0:
        raise ValueError("negative")
    total += n
    print(n, end="")
    return total
""",
    "Count.java": """
class Count {
    static int total;
    static int add(int n) {
        if (n < 0) throw new IllegalArgumentException("negative");
        System.out.print(n);
        return total += n;
    }
}
""",
    "count.cpp": """
#include <stdio.h>
int total;
int add(int n) {
    if (n < 0) throw "negative";
    printf("%d", n);
    return total += n;
}
""",
}


@pytest.fixture(
    scope="module", params=zip(("python", "java", "cpp"), COUNTERS, strict=True), ids=lambda p: p[0]
)
def counter(request, example):
    language, file = request.param
    task = Task((Signature("add", (("n", Type("int")),), Type("int")),), LIMITS)
    with built(Code(language, Source(file, COUNTERS[file])), task, example.sandbox) as program:
        yield program


def adding(*numbers):
    return [Call("add", [number]) for number in numbers]


def values(outcomes):
    return [outcome.failure or outcome.value for outcome in outcomes]


def test_the_steps_of_a_list_share_a_global_and_two_lists_do_not(counter):
    assert values(counter.run(adding(1, 2, 4), LIMITS)) == [1, 3, 7]
    assert values(counter.run(adding(1, 2), LIMITS)) == [1, 3]


def test_each_step_has_its_own_output(counter):
    assert [outcome.printed for outcome in counter.run(adding(1, 2), LIMITS)] == [b"1", b"2"]


def test_a_list_ends_with_its_first_failure_and_the_next_starts_afresh(counter):
    assert values(counter.run(adding(5, -1, 2), LIMITS)) == [5, "runtime_error"]
    assert values(counter.run(adding(2), LIMITS)) == [2]


def test_many_calls_at_once_each_start_afresh_and_stop_at_output_that_matters(counter):
    lists = [adding(1), adding(4), adding(3, 1), adding(1)]
    assert [*map(values, counter.run_many(lists, LIMITS))] == [[1], [4]]
    assert counter.run_many(lists, LIMITS, silent=True) == []
    assert values(counter.run(adding(2), LIMITS)) == [2]
