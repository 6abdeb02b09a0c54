"""What a language needs to know of a lab, which is never an answer."""

import math

from judge.bank.model import Lab
from judge.languages.data import Data
from judge.languages.model import Signature, Task
from judge.sandbox.model import MB


def task_of(lab: Lab, language: str, confined: bool) -> Task:
    signatures = tuple(
        Signature(f.name, f.params, f.returns, bool(f.reader), f.rules.forbid, f.rules.require)
        for f in lab.functions.values()
    )
    return Task(
        signatures,
        lab.limits_in(language),
        lab.whole_program,
        lab.common_names,
        packages=tuple(dict.fromkeys((*lab.needed_packages, *(lab.packages or ())))),
        allowed=None if lab.packages is None else lab.needed_packages,
        data=_data(lab, confined) if lab.data_files else None,
    )


def _data(lab: Lab, confined: bool) -> Data:
    names = tuple(file.relative_to(lab.folder).as_posix() for file in lab.data_files)
    size = sum(file.stat().st_size for file in lab.data_files)
    return Data(lab.folder, names, math.ceil(size / MB), linked=confined)
