"""The file from which a student starts, in each of a lab's languages."""

import re
from collections.abc import Callable

from judge.bank.model import Function, Lab
from judge.i18n import _
from judge.languages.failures import NOT_WRITTEN
from judge.suffixes import SUFFIXES, language_of
from judge.text import decode
from judge.values import Type

_JAVA = {"bool": "boolean", "int": "int", "float": "double", "str": "String"}
_BOXED = {"bool": "Boolean", "int": "Integer", "float": "Double", "str": "String"}
_CPP = {"bool": "bool", "int": "int", "float": "double", "str": "string"}
_CPP |= {"list": "vector", "tuple": "pair", "dict": "map"}


def starters(lab: Lab) -> dict[str, str]:
    """Each file's name and text: the lab's own `starter.*` where it has one, else a skeleton."""
    own = {language_of(file.name): file for file in sorted(lab.folder.glob("[Ss]tarter.*"))}
    skeletons: dict[str, Callable[[Lab], str]] = {"python": _python, "java": _java, "cpp": _cpp}
    files = {}
    for language in lab.languages:
        stem = _class_name(lab) if language == "java" else lab.file
        if file := own.get(language):
            files[stem + file.suffix] = decode(file.read_bytes()) or ""
        else:
            files[stem + SUFFIXES[language][0]] = skeletons[language](lab)
    return files


def _python(lab: Lab) -> str:
    if lab.whole_program:
        return f"# {_invitation(lab)}\n"
    arrays = any(function.has_arrays for function in lab.functions.values())
    return ("import numpy as np\n\n\n" if arrays else "") + "\n\n".join(
        f"def {function.name}({', '.join(name for name, _type in function.params)}):\n"
        f'    """{_python_types(function)}"""\n'
        f"{_comments(lab, function, 'python', '    # ')}"
        f'    raise NotImplementedError("{NOT_WRITTEN}")\n'
        for function in lab.functions.values()
    )


def _python_types(function: Function) -> str:
    params = ", ".join(f"{name}: {kind}" for name, kind in function.params)
    return f"({params}) -> {function.returns}"


def _java(lab: Lab) -> str:
    if lab.whole_program:
        methods = [
            "    public static void main(String[] args) {\n"
            "        Scanner in = new Scanner(System.in);\n"
            f"        // {_invitation(lab)}\n"
            "    }\n"
        ]
    else:
        methods = [
            f"    public static {_signature(function, _java_type, 'long')} {{\n"
            f"{_comments(lab, function, 'java', '        // ')}"
            f'        throw new UnsupportedOperationException("{NOT_WRITTEN}");\n'
            "    }\n"
            for function in lab.functions.values()
        ]
    return (
        f"import java.util.*;\n\npublic class {_class_name(lab)} {{\n" + "\n".join(methods) + "}\n"
    )


def _java_type(kind: Type, boxed: bool = False) -> str:
    if not kind.of:
        return (_BOXED if boxed else _JAVA)[kind.name]
    if kind.name == "list" and "<" not in (item := _java_type(kind.of[0])):
        return f"{item}[]"
    generic = {"list": "List", "tuple": "Map.Entry", "dict": "Map"}[kind.name]
    return f"{generic}<{', '.join(_java_type(part, boxed=True) for part in kind.of)}>"


def _class_name(lab: Lab) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", lab.file))
    return name if name.isidentifier() else f"Lab{name}"


def _cpp(lab: Lab) -> str:
    headers = ("iostream", "map", "stdexcept", "string", "utility", "vector")
    top = "".join(f"#include <{name}>\n" for name in headers) + "using namespace std;\n"
    if lab.whole_program:
        return f"{top}\nint main() {{\n    // {_invitation(lab)}\n}}\n"
    return top + "".join(
        f"\n{_signature(function, _cpp_type, 'long long')} {{\n"
        f"{_comments(lab, function, 'cpp', '    // ')}"
        f'    throw logic_error("{NOT_WRITTEN}");\n'
        "}\n"
        for function in lab.functions.values()
    )


def _cpp_type(kind: Type) -> str:
    return _CPP[kind.name] + (f"<{', '.join(map(_cpp_type, kind.of))}>" if kind.of else "")


def _signature(function: Function, spell: Callable[[Type], str], wide: str) -> str:
    """A whole number is returned in 64 bits, as the bank does not say how large it gets."""
    returns = wide if function.returns.name == "int" else spell(function.returns)
    params = ", ".join(f"{spell(kind)} {name}" for name, kind in function.params)
    return f"{returns} {function.name}({params})"


def _comments(lab: Lab, function: Function, language: str, mark: str) -> str:
    demands = {
        _("Where the statement says so, raise: {names}"): [
            names[language] for names in function.raises.values()
        ],
        _("You must use: {names}"): function.rules.require,
        _("You may not use: {names}"): function.rules.forbid,
    }
    lines = [line.format(names=", ".join(names)) for line, names in demands.items() if names]
    return "".join(f"{mark}{line}\n" for line in (*lines, _invitation(lab)))


def _invitation(lab: Lab) -> str:
    if lab.whole_program:
        return _("Read the input and print the answer here.")
    return _("Write your code here, in place of the next line.")
