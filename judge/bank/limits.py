"""Read a bank's `limits`."""

from judge.bank.document import Fields, Node
from judge.sandbox.model import Limits
from judge.suffixes import SUFFIXES

_SIZES = {"memory_mb": (32, 16384), "output_mb": (1, 64), "scratch_mb": (1, 1024)}
_KEYS = ("cpu_seconds", "sleep_seconds", *_SIZES)


def read_limits(node: Node | None) -> tuple[Limits, dict[str, Limits]]:
    """The lab's limits, and those of each language that has its own."""
    fields = node.fields((), (*_KEYS, *SUFFIXES)) if node else {}
    return _limits(fields), {
        language: _limits(fields | fields[language].fields((), _KEYS))
        for language in SUFFIXES
        if language in fields
    }


def _limits(fields: Fields) -> Limits:
    cpu = fields["cpu_seconds"].number(0.05, 600) if "cpu_seconds" in fields else 1
    sleep = fields["sleep_seconds"].number(0.05, 600) if "sleep_seconds" in fields else cpu + 2
    sizes = {key: fields[key].whole(*_SIZES[key]) for key in _SIZES if key in fields}
    return Limits(cpu, sleep, **sizes)
