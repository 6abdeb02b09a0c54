"""Stand-ins for code that is not there, with which a file of tests can still be loaded."""

from __future__ import annotations

from types import ModuleType
from typing import Any

_OPERATORS = "add sub mul truediv floordiv mod pow and or"
_USES = "getitem neg abs round enter lt le gt ge"


class Reached(BaseException):
    """A test has come to a stand-in, whose name this has."""


class State:
    testing = False
    reached: Reached | None = None
    """Kept, since a test may catch it."""
    ever_reached = False
    listed = False
    """The tests have looked inside a stand-in as they loaded."""


def reach(name: str) -> None:
    if State.testing:
        State.reached, State.ever_reached = Reached(name), True
        raise State.reached


def name_of(stand_in: Any) -> str:
    return str(type.__getattribute__(stand_in, "_stands_for"))


def _use(stand_in: Any, *_args: Any, **_keywords: Any) -> Any:
    reach(name_of(stand_in))
    return stand_in


def _answering(value: Any) -> Any:
    return lambda stand_in, *_args: (_use(stand_in), value)[1]


class StandIn(type):
    """Each is a class, and an exception, since it may be used as either."""

    __call__ = _use
    __bool__, __contains__, __exit__ = _answering(True), _answering(True), _answering(False)
    __int__ = __index__ = __len__ = _answering(1)
    __float__ = _answering(1.0)
    __hash__ = type.__hash__

    def __eq__(cls, other: object) -> bool:
        return _use(cls) is other

    def __getattribute__(cls, name: str) -> Any:
        return type.__getattribute__(_use(cls), name)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return stand_in(name, name_of(cls))

    def __iter__(cls) -> Any:
        State.listed = _use(cls) is cls
        return iter(())


for _word in (*_USES.split(), *(side + each for each in _OPERATORS.split() for side in ("", "r"))):
    setattr(StandIn, f"__{_word}__", _use)


def stand_in(name: str, stands_for: str = "") -> Any:
    return StandIn(name, (Exception,), {"_stands_for": stands_for or name})


class StandInModule(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        if name not in ("__class__", "__spec__", "__name__"):
            reach(name)
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "pytest")):
            raise AttributeError(name)
        return vars(self).setdefault(name, stand_in(name))
