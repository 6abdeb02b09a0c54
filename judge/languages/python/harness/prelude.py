"""The names that LeetCode supplies without an import."""

from __future__ import annotations

import builtins

_STARRED = (
    *("string", "re", "collections", "heapq", "bisect", "copy", "math", "random"),
    *("itertools", "functools", "operator", "typing"),
)
COMMON_MODULES = (*_STARRED, "sys")


def common_names() -> dict[str, object]:
    names: dict[str, object] = {}
    for name in reversed(_STARRED):  # Reversed, so that collections' Counter beats typing's.
        module = vars(__import__(name))
        names |= {key: module[key] for key in module.get("__all__", module) if key[0] != "_"}
    names |= {name: __import__(name) for name in COMMON_MODULES}
    names["maxsize"] = __import__("sys").maxsize
    # The built-in pow and abs keep their meaning.
    return {name: value for name, value in names.items() if name not in vars(builtins)}
