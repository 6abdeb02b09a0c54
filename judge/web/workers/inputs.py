"""Keep an opening's scoring inputs in the database, so that all workers use the same ones."""

import json

from judge import codec
from judge.bank.model import Input, Lab
from judge.grading.service import Grader
from judge.web.models import Draw, Opening


def agree_on_inputs(grader: Grader, opening: Opening) -> None:
    """Have the grader use the inputs of the first worker that drew them."""
    if grader.drawn.fault:
        return
    own = [[[given.function, given.args] for given in case] for case in grader.scoring_inputs()]
    draw, _new = Draw.objects.get_or_create(
        version_id=opening.version_id,
        seed=opening.seed,
        defaults={"inputs": json.dumps({"cases": codec.encode(own)})},
    )
    stored = json.loads(draw.inputs)
    if isinstance(stored, dict):
        cases = [[Input(*given) for given in case] for case in codec.decode(stored["cases"])]
    else:
        cases = [[_untagged(grader.lab, *given) for given in case] for case in stored]
    grader.use_inputs(cases)


def _untagged(lab: Lab, function: str, args: list[object]) -> Input:
    """An input as release 0.2 stored it."""
    types = dict(lab.functions[function].params).values()
    return Input(function, [*map(codec.decode_untagged, args, types)])
