"""Remarks on a submission, faults of the judge or the course, and what `verify` finds."""

from judge.notes import staff_note, student_note

NOTES = {
    "tool_missing": student_note(
        "`{tool}` is not installed. Install the package {package}.", topic="judge"
    ),
    "sample_wrong": staff_note(
        "The `sample` for `{tool}` must read 21 and print 42. Correct it in the language's file.",
        topic="judge",
    ),
    "programs_only": staff_note("{language} can answer only whole programs.", topic="judge"),
    "not_in_wasm": staff_note(
        "The WebAssembly sandbox cannot run code that uses {name}. Grade it on Linux (WSL2 on "
        "Windows) or, if you trust the code, add --no-sandbox.",
        topic="judge",
    ),
    "wasm_stopped": staff_note(
        "Python in WebAssembly could not go on with this code ({detail}). Grade it on Linux (WSL2 "
        "on Windows) or, if you trust the code, add --no-sandbox.",
        topic="judge",
    ),
    "sandbox_failed": staff_note(
        "The sandbox failed ({detail}). Run `labjudge doctor`.", topic="judge"
    ),
    "system": staff_note("The judge could not go on: {detail}", topic="judge"),
    "hook_failed": staff_note(
        "`{function}` in {file} failed: {detail}", "quotes_input", topic="judge"
    ),
    "reference_failed": staff_note(
        "{file} failed. {cause} Input: {args}", "quotes_input", topic="judge"
    ),
    "course_failed": student_note(
        "{file} failed. The details may quote a hidden case, so only `labjudge grade` shows them."
    ),
    "extra_lost": staff_note(
        "Some feedback is missing; no score is affected. {cause}", topic="extra"
    ),
    "checker": student_note("The checker rejects its answer ({code})."),
    "cut_short": student_note(
        "It was stopped after {limit} s, as your code had used up its time on other inputs. "
        "Look for a loop that never ends."
    ),
    "not_repeatable": staff_note(
        "`{case}` differs between two draws of seed {seed}. Use only `rng`."
    ),
    "not_repeatable_elsewhere": staff_note(
        "The draw of a seed differs from run to run. Use only `rng`, and sort sets before use."
    ),
    "invalid_input": staff_note("`valid` rejects an input of `{case}` (seed {seed}): {args}"),
    "reference_loses": staff_note(
        "{file} fails `{case}` (seed {seed}) within half the limits. {cause}"
    ),
    "constant_scores": staff_note(
        "Always answering {value} scores {points}, more than half (seed {seed})."
    ),
    "mistake_escapes": staff_note(
        "{file} has full marks in {passes} of {draws} draws, first for seed {seed}."
    ),
    "mistake_unusable": staff_note("{file} cannot be run. {cause}"),
    "wrong_language": student_note("This lab takes answers only in {languages}."),
    "unusable": student_note("Your code could not be run. {cause}"),
    "constant_answer": student_note(
        "{function} gave {value} for every input, so its points came by chance.", topic="chance"
    ),
    "unsteady": student_note(
        "The same input sometimes passes and sometimes fails. Is something random?",
        topic="chance",
    ),
    "cases_withheld": student_note(
        "Grading also uses hidden cases that this handout does not have. Their points: {points}."
    ),
    "run_cut_short": student_note("The calls above used up the time or the output of one run."),
    "unscored_passed": student_note(
        "It also passed {count} more inputs, which carry no points.", "good"
    ),
    "unscored_failure": student_note(
        "Full marks this time, but your code fails on another input, so it could lose points "
        "when it is graded."
    ),
}
