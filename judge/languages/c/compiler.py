"""gcc, with the options under which a new version takes what an old one did."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from judge.languages.c.description import GCC
from judge.languages.cpp import compiler

HARNESS = Path(__file__).resolve().with_name("harness")


class Compiler(compiler.Compiler):
    tool = GCC
    language = "c"
    folders = (compiler.HARNESS, HARNESS)
    own_flags = ("-fcommon",)  # Before gcc 10, two files could each declare the same global.
    optional_flags = (
        *compiler.Compiler.optional_flags,
        # From gcc 14, calling an undeclared function and the like are errors without this.
        "-fpermissive",
    )
    wrapped = ("malloc", "calloc", "realloc", "strdup")
    own_parts: ClassVar[Mapping[str, Sequence[object]]] = {
        "values.o": ("-O1", HARNESS / "values.c"),
        "heap.o": ("-O1", compiler.HARNESS / "heap.c"),
    }
