"""Templates compiled by an earlier run. Compiling is a fifth of a run with little to grade."""

from contextlib import suppress

from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache

from judge.languages.toolchain import cache_folder


class _Dispensable(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # The cache may be deleted at any time.
            super().dump_bytecode(bucket)


def template_cache() -> BytecodeCache | None:
    folder = cache_folder()
    return _Dispensable(str(folder), "template-%s") if folder else None
