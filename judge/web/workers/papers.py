"""An opening's papers: one that scores and stays hidden, and one of examples."""

import json
from typing import Any

from msgspec.structs import replace

from judge.bank.model import Input, Lab, case_name
from judge.grading.examiner import Examiner, Paper
from judge.values import Type
from judge.web.models import Draw, Opening


def scoring_paper(examiner: Examiner, opening: Opening) -> Paper:
    """Feedback derives nothing from a hidden case, so it takes its inputs from other draws."""
    paper, examples = examiner.set_paper(opening.seed), _examples(examiner.lab)
    if paper.fault:
        return paper
    cases = (
        replace(
            case, hidden=case.name not in examples, questions=tuple(map(examiner.question, own))
        )
        for case, own in zip(paper.cases, _agreed_inputs(examiner.lab, opening, paper), strict=True)
    )
    try:
        return replace(paper, cases=tuple(cases))
    finally:
        examiner.rest()


def trial_paper(examiner: Examiner, opening: Opening) -> Paper:
    """The examples, or where a lab has none, the first case of an unscored draw."""
    paper, examples = examiner.set_paper(opening.seed ^ 1), _examples(examiner.lab)
    shown = [case for case in paper.cases if not case.hidden]
    return replace(paper, cases=tuple([c for c in shown if c.name in examples] or shown[:1]))


def _examples(lab: Lab) -> set[str]:
    return {case_name(name) for e in lab.entries if e.fixed and not e.hidden for name in e.names}


def _agreed_inputs(lab: Lab, opening: Opening, paper: Paper) -> list[list[Input]]:
    """The first grader's. A seed alone fixes no draw if a generator iterates over a set, say."""
    own = [[(q.input.function, q.input.args) for q in case.questions] for case in paper.cases]
    draw, _new = Draw.objects.get_or_create(
        version_id=opening.version_id, seed=opening.seed, defaults={"inputs": json.dumps(own)}
    )
    return [[_input(lab, *given) for given in case] for case in json.loads(draw.inputs)]


def _input(lab: Lab, function: str, args: list[Any]) -> Input:
    kinds = (kind for _name, kind in lab.functions[function].params)
    return Input(function, [*map(_typed, args, kinds)])


def _typed(value: Any, kind: Type) -> Any:
    """JSON has turned pairs into lists, and whole-number keys into text."""
    if kind.name == "dict":
        key = int if kind.of[0].name == "int" else str
        return {key(name): _typed(item, kind.of[1]) for name, item in value.items()}
    if kind.name == "tuple":
        return tuple(map(_typed, value, kind.of))
    return [_typed(item, kind.of[0]) for item in value] if kind.name == "list" else value
