"""Make room to recurse 10,000 deep, also through C code such as `functools.cache`."""

import sys

_FRAMES = 12_000  # A depth of 10,000, and room for what the deepest call calls.
_C_CALLS_A_FRAME = 3
_STACK_BYTES = 64 << 20
_has_stack: "bool | None" = None


def limit(wraps: bool) -> int:
    """For code that wraps a function in a cache or a decorator, each call may count twice."""
    global _has_stack
    # Not on import: the judge imports this too, and its children's threads would inherit the size.
    if _has_stack is None:
        enlarged = _enlarge_stack()
        _has_stack = enlarged or sys.platform == "wasi"  # That sandbox gives it a large one.
        if enlarged and sys.version_info >= (3, 12):
            _lift_c_limit()
    return 2 * _FRAMES if wraps and _has_stack else _FRAMES


def _enlarge_stack() -> bool:
    """Only Linux can let the stack of a running process grow further."""
    if sys.platform != "linux":
        return False
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if 0 <= hard < _STACK_BYTES:
        return False
    if 0 <= soft < _STACK_BYTES:
        resource.setrlimit(resource.RLIMIT_STACK, (_STACK_BYTES, hard))
    return True


def _lift_c_limit() -> None:
    """From 3.12, C code has a limit of its own, which `sys` cannot set."""
    import ctypes

    api = ctypes.pythonapi
    api.PyThreadState_Get.restype = ctypes.c_void_p
    state = api.PyThreadState_Get()
    if sys.version_info >= (3, 14):  # It measured the stack as it started.
        top = getattr(ctypes.CDLL(None), "__libc_stack_end", None)
        if top and (tell := getattr(api, "PyUnstable_ThreadState_SetStackProtection", None)):
            size = _STACK_BYTES // 2  # The environment lies above `top`, within the same limit.
            bottom = ctypes.cast(top, ctypes.POINTER(ctypes.c_size_t))[0] - size
            tell(ctypes.c_void_p(state), ctypes.c_void_p(bottom), ctypes.c_size_t(size))
        return
    # In 3.12 and 3.13, the count of C calls that are left follows Python's limit in the state.
    sys.setrecursionlimit(_FRAMES)
    fields = (ctypes.c_int * 16).from_address(state)
    fields[[*fields].index(_FRAMES) + 1] = _C_CALLS_A_FRAME * _FRAMES
