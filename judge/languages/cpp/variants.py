"""Variants in C++ and C. A function's is chosen by a call, and a whole program's by its seed."""

from contextlib import ExitStack

from msgspec.structs import replace

from judge.languages.compiled_variants import CHOOSE, CompiledVariants, with_source
from judge.languages.cpp.program import CppProgram
from judge.languages.model import Code, Outcome, Source, Task
from judge.languages.program import Program
from judge.languages.variants import ENDLESS, Trial
from judge.sandbox.model import Limits

_ENDLESS_STATUS = 113
_NUMBERS = 1024
_BEFORE = f"""\
#ifndef labjudge_turn
#ifdef __cplusplus
#include <stdlib.h>
#else
char *getenv(const char *);
#endif
__attribute__((weak)) long labjudge_seed = -1;
__attribute__((weak)) long labjudge_turns = 0;
static inline long labjudge_read(void) {{
    const char *digit = labjudge_seed < 0 ? getenv("LABJUDGE_SEED") : 0;
    if (digit) for (labjudge_seed = 0; *digit; digit++)
        labjudge_seed = 10 * labjudge_seed + *digit - '0';
    return labjudge_seed;
}}
#define labjudge_variant (labjudge_read() % {_NUMBERS})
#define labjudge_turn if (labjudge_read() >= 0 && ++labjudge_turns > labjudge_seed / {_NUMBERS}) \\
    __builtin__Exit({_ENDLESS_STATUS});
#endif
"""
_CHOOSE = f"""
extern long labjudge_seed, labjudge_turns;
int {CHOOSE.name}(int labjudge_number, int labjudge_most) {{
    labjudge_seed = labjudge_number + {_NUMBERS}L * labjudge_most;
    return labjudge_turns = 0;
}}
"""


class CppVariants(CompiledVariants):
    number, turn = "labjudge_variant", " labjudge_turn "
    most_work, most_builds = 1200, 1

    def compile(self, code: Code, changed: Source, task: Task, lifetime: ExitStack) -> Program:
        assert isinstance(self.program, CppProgram)
        if task.runs_main:
            self.run_work = self.crash_work
        else:
            task = replace(task, functions=(*task.functions, CHOOSE))
        code = with_source(code, changed, _BEFORE, "" if task.runs_main else _CHOOSE)
        built = self.program.built_alike(code, task, lifetime)
        lifetime.callback(built.restart)
        return built

    def run_one(self, built: Program, number: int, trial: Trial, limits: Limits) -> list[Outcome]:
        if built.task.runs_main:
            outcomes = built.run(trial.steps, limits, number + _NUMBERS * trial.turns)
        else:
            outcomes = self.chosen(built, number, trial, limits)
        return ENDLESS if outcomes[-1].status == _ENDLESS_STATUS else outcomes


VARIANTS = CppVariants
