"""Make a sequence of calls on objects, as `judge.languages.classes` describes it.

Only a lab of classes loads this.
"""

from __future__ import annotations

import _operator
import os
import sys

from judge.languages.python.harness import errors, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MARK = "\x1e"
_NO_OBJECT = '{"kind":"null"}'
_OPERATORS = ("eq", "ne", "lt", "le", "gt", "ge", "add", "sub", "mul", "truediv")
_SPECIAL: dict[str, Any] = {
    **{
        f"__{name}__": getattr(_operator, name)
        for name in (*_OPERATORS, "contains", "getitem", "setitem")
    },
    "__str__": str,
    "__repr__": repr,
    "__len__": len,
    "__iter__": lambda own: [x for x, _ in zip(own, range(values.MAX_ITEMS + 1), strict=False)],
}
_STAND_INS = {
    "__str__": ("__repr__",),
    "__ne__": ("__eq__",),
    "__lt__": ("__gt__",),
    "__gt__": ("__lt__",),
    "__le__": ("__ge__",),
    "__ge__": ("__le__",),
    "__iter__": ("__getitem__",),
    "__contains__": ("__iter__", "__getitem__"),
}
"""What Python uses where a class lacks the special method itself."""
_ENDING = (RecursionError, MemoryError, errors.MissingFunction, values.TooLarge)
SAMPLE_CODE = """
class Sample:
    def __init__(self): self.items = []
    def take(self, x): return [x > 0, x, str(x)][x]
    def __eq__(self, other): return self.items == other.items
"""
"""With the step below, it warms the parent up."""
_SAMPLE_MEMBERS = [
    ("new", "Sample", [], "Sample", False, False, False, None),
    ("method", "take", [], "", True, False, True, None),
    ("special", "__eq__", [0], "", True, False, False, None),
    ("get", "items", [], "", True, False, False, None),
]
_SAMPLE_CALLS = [
    (0, -1, 0, []),
    *((1, 0, -1, [x]) for x in range(4)),
    (2, 0, -1, [0]),
    (3, 0, -1, []),
]
SAMPLE_STEP = (False, 0, "calls", "", _SAMPLE_MEMBERS, _SAMPLE_CALLS, False)


def run(
    namespace: dict[str, Any], folder: str, members: list[Any], calls: list[Any], persist: bool
) -> str:
    objects: dict[int, Any] = {}
    answers: list[str] = []
    caught: list[str] = []
    encoder: Any = values.Encoder()
    if any(member[-1] for member in members):
        from judge.languages.python.harness import shapes

        encoder = shapes.TypedEncoder()
    for number, target, result, args in calls:
        form, name, taken, makes, has_value, prints, raises, kinds = members[number]
        answer, own = "null", objects.get(target)
        if (own is None and form != "new") or (
            taken and any(objects.get(args[at]) is None for at in taken)
        ):
            caught.append(f'{{"call":{len(answers)},{_NO_OBJECT[1:]}')
            answers.append(answer)
            continue
        if prints:
            sys.stdout.write(_MARK)
        try:
            if kinds:
                args = [shapes.make(*pair, namespace) for pair in zip(args, kinds[1:], strict=True)]
            if taken:
                args = [objects[arg] if at in taken else arg for at, arg in enumerate(args)]
            if form == "method":
                value = _attribute(own, name)(*args)
            elif form == "new":
                value = _class(namespace, name)(*args)
            else:
                value = _FORMS[form](own, name, *args)
            if makes and isinstance(value, _class(namespace, makes)):
                objects[result], answer = value, "true"
            elif makes and value is True:
                answer = '{"object":"bool"}'
            elif makes or has_value:
                answer = encoder.typed(value, kinds[0]) if kinds else encoder.encode(value)
        except BaseException as error:
            caught.append(f'{{"call":{len(answers)},{errors.describe(error, folder)[1:]}')
            if not (raises or persist) or isinstance(error, _ENDING):
                break
        finally:
            if prints:
                sys.stdout.write(_MARK)
        answers.append(answer)
    return values.Written(f'[{",".join(answers)}],"caught":[{",".join(caught)}]')


def _class(namespace: dict[str, Any], name: str) -> Any:
    """The student's own: `from queue import Queue` is no answer."""
    found = namespace.get(name)
    if not isinstance(found, type):
        raise errors.MissingFunction
    module = found.__module__.partition(".")[0]
    if module in sys.stdlib_module_names:  # Unless a helper of theirs has that name.
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        if not file.startswith(os.path.dirname(namespace["__file__"])):
            raise errors.MissingFunction
    return found


def _attribute(own: Any, name: str) -> Any:
    try:
        return getattr(own, name)
    except AttributeError as error:
        raise _missing_unless_theirs(error) from None


def _set(own: Any, name: str, value: Any) -> None:
    try:
        setattr(own, name, value)
    except AttributeError as error:
        raise _missing_unless_theirs(error) from None


def _missing_unless_theirs(error: AttributeError) -> Exception:
    """A property of the student's may itself have raised it."""
    return (
        error if error.__traceback__ and error.__traceback__.tb_next else errors.MissingFunction()
    )


def _special(own: Any, name: str, *args: Any) -> Any:
    for each in (name, *_STAND_INS.get(name, ())):
        if getattr(type(own), each, None) is not getattr(object, each, None):
            return _SPECIAL[name](own, *args)
    raise errors.MissingFunction


_FORMS: dict[str, Any] = {"get": _attribute, "set": _set, "special": _special}
