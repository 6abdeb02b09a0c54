"""What `verify` found, for a terminal."""

import json
import textwrap
from collections.abc import Iterator

from judge.bank.model import Lab
from judge.course.lab_files import placeholder_statements
from judge.i18n import _
from judge.kinds import kind_named
from judge.languages.registry import BUILT_IN
from judge.reports.statement import statement_faults
from judge.reports.terminal import Colours
from judge.reports.wording import points, sentence, unwritten_statement
from judge.text import one_line, visible
from judge.verify.proof import Escape, Proof

_FEW_MUTANTS = 5


def proof_lines(lab: Lab, proof: Proof, colours: Colours) -> Iterator[str]:
    yield colours(
        "bold", _("{lab}, over {count} seeds").format(lab=one_line(lab.id), count=proof.seeds)
    )
    failed = {hole.code for hole in proof.holes}
    for spoilers, claim in _claims(lab, proof) if proof.finished else ():
        if failed.isdisjoint(spoilers.split()):
            yield f"  {colours.mark(True)} {claim}"
    for hole in proof.holes:
        yield f"  {colours.mark(False)} {sentence(hole)}"
    yield from (f"  - {unwritten_statement(file)}" for file in placeholder_statements(lab))
    yield from (f"  - {fault}" for fault in statement_faults(lab))
    if proof.without_hint:
        missing = _("No hint in mistakes/hints.yaml for: {names}.")
        yield "  - " + missing.format(names=one_line(", ".join(proof.without_hint)))
    if proof.mutants:
        yield from _mutant_lines(proof, colours)
    elif proof.finished and kind_named(lab.kind).has_mutants:
        names = ", ".join(each.title for each in BUILT_IN.values())
        message = _("No mutants were tried: that takes a solution in {languages}.")
        yield "  - " + message.format(languages=names)
    if not proof.proven:
        yield colours("red", _("Not proven."))
    elif proof.unnoticed:
        yield colours(
            "yellow", _("No fault was found, but add a test for each edit that is wrong.")
        )
    elif proof.mutants or (proof.references and not kind_named(lab.kind).has_mutants):
        yield colours("green", _("Proven."))
    else:
        yield colours("yellow", _("No fault was found, but without mutants that is no proof."))


def _claims(lab: Lab, proof: Proof) -> Iterator[tuple[str, str]]:
    """Each claim, after the holes that would make it untrue."""
    claim = _("The draws are repeatable and their inputs valid.")
    yield "not_repeatable not_repeatable_elsewhere invalid_input hook_failed", claim
    if proof.references:
        claim = _(
            "Every reference ({count}) has full marks within half the limits; "
            "slowest input {ms} ms."
        )
        claim = claim.format(count=proof.references, ms=round(proof.slowest_seconds * 1000))
        yield "reference_loses reference_failed tool_missing hook_failed", claim
    if proof.constant_points is not None:
        claim = _("No constant answer scores more than {points} of {most}.")
        claim = claim.format(points=points(proof.constant_points), most=points(lab.max_score))
        yield "constant_scores reference_failed tool_missing hook_failed", claim
    if proof.mistakes:
        claim = _("Every known wrong program ({count}) loses points in every draw.")
        yield "mistake_escapes mistake_unusable", claim.format(count=proof.mistakes)


def _mutant_lines(proof: Proof, colours: Colours) -> Iterator[str]:
    tally = _(
        "Mutants: {count}. Caught in every draw: {caught}. Never seen to be wrong: {equivalent}. "
        "Wrong, yet able to get full marks: {escaped}."
    ).format(
        count=proof.mutants,
        caught=proof.mutants - proof.equivalent - len(proof.escapes),
        equivalent=proof.equivalent,
        escaped=len(proof.escapes),
    )
    yield f"  {colours.mark(all(escape.allowed for escape in proof.escapes))} {tally}"
    if proof.mutants < _FEW_MUTANTS and not proof.mistakes:
        yield "  - " + _("So few mutants prove little. Put a wrong program or two in mistakes/.")
    for edit in proof.unnoticed:
        yield "    " + _("Passes every test: {edit}").format(edit=one_line(edit))
    for escape in proof.escapes:
        rate = _(
            "{file}, line {line}: `{change}` has full marks in {passes} of {draws} draws ({rate})."
        )
        yield "    " + rate.format(
            file=one_line(escape.file),
            line=escape.line,
            change=one_line(escape.change),
            passes=escape.passes,
            draws=escape.draws,
            rate=f"{escape.passes / escape.draws:.1%}",
        )
        if not escape.allowed:
            yield "    " + _("This case would catch it:")
            yield textwrap.indent(_as_case(escape), "  ")


def _as_case(escape: Escape) -> str:
    """An entry for the bank's `cases`. JSON is YAML too. It has no name, as students see that."""
    lines = (
        visible(f"{key}: {json.dumps(value, ensure_ascii=False)}")
        for key, value in (escape.case | {"points": 1}).items()
    )
    return "- " + "\n  ".join(lines)
