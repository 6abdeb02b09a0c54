"""One change that is no Python would spoil the build of all, so none of them may be."""

import ast

import pytest

from judge.languages.python.changes.finder import Seen
from judge.languages.python.changes.statements import changes
from judge.languages.python.changes.text import Text
from judge.languages.python.variants import with_switches
from judge.languages.variants import Clues
from tests.support import ROOT

ODD = '''\
import math
TABLE = {1: "a", **{}}
def f(xs, *rest, key=None, **named) -> int:
    """Doc."""
    global TABLE
    a, *b = xs
    n: int = 0
    for(i,x)in enumerate(xs):print(*xs, sep="", **named)
    while(y := n) < 3 and not xs[::2][1:][0, 1]:
        try: n += -x ** 2 @ y
        except ValueError as e: raise KeyError(f"{n:{y}} {xs[0]!r} {n + 1}") from e
        finally: del xs[0], a
    else:
        n = lambda q, r=1: (yield q)
    with open(key) as file, open(a):
        match n:
            case [1, z] if z > 0: return[z]if z else-1
    if n: pass
    elif x is not None or 2: a = 1; b = 2
    else:
        class C(dict):
            @property
            def g(self): return super().g.h
    return sorted((x for x in b if x), key=len), "a" "b", xs.sort(reverse=True)
'''
FILES = sorted(ROOT.glob("examples/course/reference/*/solution.py"))


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("file", [None, *FILES], ids=lambda file: file and file.parent.name)
def test_all_changes_compile_together(file):
    source = file.read_text(encoding="utf-8") if file else ODD
    text, numbers = Text(source, ast.parse(source)), range(source.count("\n") + 1)
    seen = Seen({*numbers}, failing_line=numbers[-1], missing="xs")
    found = dict(enumerate(changes(text, seen, Clues([], [], [("a", "b")])), 1))
    assert found
    (switched,) = with_switches(text, found, [(0, len(text.data))])
    compile(switched, "variants", "exec")
