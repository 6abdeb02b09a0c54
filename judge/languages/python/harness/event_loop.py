"""Let asyncio run where the sandbox allows neither a pair of sockets nor epoll."""

import io
import os
import selectors
import socket
import sys


class _PipeEnd(io.FileIO):
    """All that asyncio needs of the sockets that wake its loop."""

    recv, send = io.FileIO.read, io.FileIO.write

    def setblocking(self, blocks: bool) -> None:
        os.set_blocking(self.fileno(), blocks)


def install() -> None:
    if sys.platform == "linux":
        vars(selectors)["DefaultSelector"] = selectors.PollSelector
        vars(socket)["socketpair"] = lambda: tuple(map(_PipeEnd, os.pipe(), "rw"))
