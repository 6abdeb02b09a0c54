"""Run a Script in the portable sandbox. Each case pays for what is imported here."""

import os
import sys
import time

READY_BYTES = 16
"""The length of its first reply, which gives the CPU time that starting took."""
_STACK_BYTES = 64 << 20
_STACK_IS_A_RESERVATION = 0x10000


def main() -> None:
    if sys.platform == "win32" and sys.version_info < (3, 12):
        # These Pythons recurse on the C stack, of which Windows gives too little for 10,000 calls.
        import ctypes

        start = ctypes.WINFUNCTYPE(None, ctypes.c_void_p)(lambda _nothing: _run())
        size = ctypes.c_size_t(_STACK_BYTES)
        if ctypes.windll.kernel32.CreateThread(None, size, start, None, _STACK_IS_A_RESERVATION, 0):
            while True:
                time.sleep(3600)
    _run()


def _run() -> None:
    try:
        script, *preload = sys.argv[2:]
        module = __import__(script, fromlist=["main"])
        del sys.path[0], sys.argv[1:]
        for name in preload:
            try:
                __import__(name)
            except ImportError:
                continue  # The student's own import will say so.
        with open(os.environ["LABJUDGE_REPLIES"], "ab", buffering=0) as replies:
            replies.write(b"%*.4f" % (READY_BYTES, time.process_time()))
        module.main()
    except Exception as error:
        os.write(2, ascii(error).encode())
    finally:
        os._exit(1)
