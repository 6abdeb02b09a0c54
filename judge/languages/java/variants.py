"""Variants in Java. A whole program's `main` is called as a function, so that one JVM serves."""

import re
from contextlib import ExitStack

from msgspec.structs import replace

from judge.languages import typed_changes
from judge.languages.compiled_variants import CHOOSE, CompiledVariants, with_source
from judge.languages.model import Call, Code, Outcome, RunMain, Signature, Source, Task
from judge.languages.mutator import text_of
from judge.languages.program import Program, built
from judge.languages.variants import ENDLESS, Trial
from judge.sandbox.model import Limits
from judge.values import Type

_ENDLESS = "labjudge: too many turns"
_MAIN = Signature("labjudge_main", (("input", Type("str")),), Type("int"), may_print=True)
_EXIT = re.compile(r"\bSystem\s*\.\s*exit\b")
_CLASS = f"""
class LabjudgeVariant {{
    static int number;
    static int turns = Integer.MAX_VALUE;

    static int {CHOOSE.name}(int variant, int most) {{
        number = variant;
        return turns = most;
    }}

    static void turn() {{
        if (--turns < 0) throw new java.lang.AssertionError("{_ENDLESS}");
    }}

    static void use(java.lang.Object value) {{}}

    static void exit(int status) {{
        throw new java.lang.UnknownError(status == 0 ? null : "exit");
    }}

    static int {_MAIN.name}(java.lang.String input) throws java.lang.Throwable {{
        java.lang.System.setIn(new java.io.ByteArrayInputStream(input.getBytes("UTF-8")));
        try {{
            MAIN_CALL
        }} catch (java.lang.UnknownError exit) {{
            if (exit.getMessage() != null) throw exit;
        }}
        return 0;
    }}
}}
"""


class _JavaVariants(CompiledVariants):
    number, turn = "LabjudgeVariant.number", " LabjudgeVariant.turn(); "
    effect = "LabjudgeVariant.use({})"
    is_strict = True
    most_work, most_builds, most_compiles, crash_work = 700, 2, 6, 1

    def compile(self, code: Code, changed: Source, task: Task, lifetime: ExitStack) -> Program:
        call = self._main_call(code.main.text) if task.runs_main else ""
        functions = (_MAIN,) if task.runs_main else task.functions
        task = replace(task, functions=(*functions, CHOOSE), runs_main=False)
        changed = replace(changed, text=_EXIT.sub("LabjudgeVariant.exit", changed.text))
        code = with_source(code, changed, after_main=_CLASS.replace("MAIN_CALL", call))
        return lifetime.enter_context(built(code, task, self.sandbox))

    def _main_call(self, text: str) -> str:
        for node in typed_changes.descendants(self.parse(text)):
            name, owner = node.child_by_field_name("name"), node.parent and node.parent.parent
            is_main = node.type == "method_declaration" and name and text_of(name) == "main"
            if is_main and owner and (owner_name := owner.child_by_field_name("name")):
                return f"{text_of(owner_name)}.main(new java.lang.String[0]);"
        return ""

    def run_one(self, built: Program, number: int, trial: Trial, limits: Limits) -> list[Outcome]:
        steps = [Call(_MAIN.name, [s.stdin]) if isinstance(s, RunMain) else s for s in trial.steps]
        outcomes = self.chosen(built, number, trial._replace(steps=steps), limits)
        last = outcomes[-1]
        said = [last.problem.params.get("message")] if last.problem else []
        return ENDLESS if _ENDLESS in (*said, *(each.message for each in last.caught)) else outcomes


VARIANTS = _JavaVariants
