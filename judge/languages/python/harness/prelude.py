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
        module = __import__(name)
        public = getattr(module, "__all__", None) or dir(module)
        names |= {key: getattr(module, key) for key in public if key[0] != "_"}
    names |= {name: __import__(name) for name in COMMON_MODULES}
    names["maxsize"] = __import__("sys").maxsize
    # The built-in pow and abs keep their meaning.
    return {name: value for name, value in names.items() if name not in vars(builtins)}
