"""The sentence for each code that a result may hold. `{names}` come from the note's params."""

from judge.i18n import N_

VERDICTS = {
    "accepted": N_("Accepted"),
    "wrong_answer": N_("Wrong answer"),
    "time_limit": N_("Time limit"),
    "memory_limit": N_("Memory limit"),
    "output_limit": N_("Output limit"),
    "runtime_error": N_("Runtime error"),
    "compile_error": N_("Compile error"),
    "judge_error": N_("Judge error"),
}

_ANSWERS = {
    "differs": N_("The answer is not the expected one."),
    "differs_at": N_("The answers first differ at {path}: expected {expected}, got {actual}."),
    "differs_in_length": N_("The list{path} has {actual} items, but should have {expected}."),
    "key_missing": N_("The answer has no entry {path}."),
    "key_extra": N_("The answer has an entry {path} that should not be there."),
    "wrong_type": N_("{function} must return {wanted}, but it returned {value}, of type {found}."),
    "wrong_part": N_(
        "Item {path} of the answer must be {wanted}, but it is {value}, of type {found}."
    ),
    "no_return": N_(
        "{function} returned nothing (None). Does every way through it end in a return?"
    ),
    "printed_not_returned": N_(
        "{function} printed something but returned nothing (None). "
        "Return the answer instead of printing it."
    ),
    "output_differs": N_(
        "Line {actual_line} of your output has “{actual}” where “{expected}” belongs."
    ),
    "output_ends": N_("Your output ends too soon: “{expected}” should come next."),
    "output_extra": N_(
        "Your output should have ended, but goes on with “{actual}” on line {actual_line}."
    ),
}

_LIMITS = {
    "cpu_limit": N_(
        "Your code was still running after {limit} s. "
        "Look for a loop that never ends, or for work that is done again and again."
    ),
    "sleep_limit": N_("Your code was stopped after waiting for {limit} s without doing any work."),
    "memory_limit": N_(
        "Your code used more than {limit} MB of memory. Does something keep growing?"
    ),
    "output_limit": N_(
        "Your code printed more than {limit} MB. Is a print inside an endless loop?"
    ),
    "scratch_limit": N_("Your code wrote too many files, or more than {limit} MB of them."),
    "thread_limit": N_("Your code started more than {limit} threads."),
    "compile_limit": N_("Compiling your code took too much time or memory."),
}

_ERRORS = {
    "error_index": N_(
        "An index is out of range. With n items, the last one has index n - 1: "
        "check where your loops start and stop."
    ),
    "error_key": N_("A key was looked up before anything was stored under it."),
    "error_recursion": N_(
        "The function kept calling itself and never stopped. "
        "It needs a base case, and every call must come closer to it."
    ),
    "error_memory": N_("Your code ran out of memory. Does something keep growing?"),
    "error_zero_division": N_("Something was divided by zero."),
    "error_name": N_("A name is used before it has a value. Check its spelling, and your imports."),
    "error_null": N_(
        "A value that is None (null) was used. A function that ends without a return gives None."
    ),
    "error_type": N_("An operation got a value of a type that it cannot work with."),
    "error_input": N_("Your code asked for input, but there was none to read."),
    "error_exit": N_("Your code ended the program instead of returning an answer."),
    "error_forbidden": N_(
        "Your code tried something that graded code may not do, such as opening other files, "
        "using the network or starting a process."
    ),
    "error_import": N_("A module could not be imported. If it is yours, hand it in too."),
    "error_signature": N_("The function's parameters are not those that the lab asks for."),
    "error_narrow_argument": N_("An argument is too large for its parameter. Use a 64-bit type."),
    "error_too_large": N_("The value that came back is far too large to be the answer."),
    "error_syntax": N_("The code does not compile, so none of it could run."),
    "error_other": N_("Your code stopped with an error."),
    "include_outside": N_("The code includes a file that is not part of your submission."),
    "crashed": N_("The program crashed ({signal})."),
    "crashed_SIGSEGV": N_(
        "The program crashed by using memory that is not its own (segmentation fault). "
        "Check your indexes and pointers."
    ),
    "crashed_SIGABRT": N_("The program aborted, as it does after a failed assertion."),
    "crashed_SIGFPE": N_("The program crashed in arithmetic, most likely by dividing by zero."),
    "exited": N_("The program ended, with exit status {status}, instead of finishing its answer."),
    "garbled": N_("Your code wrote to the judge's own channel, so its answer could not be read."),
    "missing_function": N_("The lab asks for a function named `{function}`, and there is none."),
    "misspelt_function": N_("Found `{found}`, the lab asks for `{function}`."),
}

_REMARKS = {
    "top_level_input": N_(
        "{place} asks for input while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_exit": N_(
        "{place} ends the program while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_error": N_(
        "{place} failed while the file loaded ({type}: {message}), so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_demo": N_(
        "{place} tries your function out, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_limit": N_(
        "{place} did not finish while the file loaded, so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_cell": N_("{place} does not compile ({message}), so that cell was skipped."),
    "cell_failed": N_("{place} failed ({type}: {message}), so it was skipped."),
    "unusable": N_("Your code could not be run. {cause}"),
    "several_files": N_("{chosen} was graded for this lab, and not {others}."),
    "constant_answer": N_("{function} gave {value} for every input, so its points came by chance."),
    "unsteady": N_("The same input sometimes passes and sometimes fails. Is something random?"),
    "unscored_passed": N_("It also passed {count} more inputs, which carry no points."),
    "unscored_failure": N_(
        "Full marks this time, but your code fails on another input, so it could lose points "
        "when it is graded."
    ),
}

_FILES = {
    "not_text": N_("This is not a text file. Hand in the source code itself."),
    "damaged_notebook": N_("The notebook is damaged ({detail}). Download it again as .ipynb."),
    "file_too_large": N_("The file is larger than {limit} MB."),
    "no_lab": N_("It has no lab's function or file name."),
    "not_code": N_("It is not source code in a known language."),
    "archive": N_("It is an archive. Unpack it and grade again."),
    "rival": N_("{chosen} was graded instead."),
    "other_lab": N_("It belongs to {lab}, which was not selected."),
    "stray": N_("It is not source code, and is in no student's folder."),
    "link": N_("It is a link or a special file, and those are never opened."),
    "bad_name": N_("Its name is repeated, too long, or leads out of the archive."),
    "environment": N_("It is a Python virtual environment."),
    "too_many_files": N_("From here on, the submission has more than {limit} files."),
    "too_much": N_("The submission has more than {limit} MB of code."),
    "too_deep": N_("It is more than {limit} folders deep."),
}

_FAULTS = {
    "tool_missing": N_("`{tool}` is not installed. Install the package {package}."),
    "sandbox_failed": N_("The sandbox failed ({detail}). Run `labjudge doctor`."),
    "system": N_("The judge could not go on: {detail}"),
    "hook_failed": N_("`{function}` in {file} failed: {detail}"),
    "reference_failed": N_("{file} failed. {cause} Input: {args}"),
    "course_failed": N_(
        "{file} failed. The details may quote a hidden case, so only `labjudge grade` shows them."
    ),
    "extra_lost": N_("Some feedback is missing; no score is affected. {cause}"),
}

_HOLES = {
    "checker": N_("The checker rejects its answer ({code})."),
    "not_repeatable": N_("`{case}` differs between two draws of seed {seed}. Use only `rng`."),
    "not_repeatable_elsewhere": N_(
        "The draw of a seed differs from run to run. Use only `rng`, and sort sets before use."
    ),
    "invalid_input": N_("`valid` rejects an input of `{case}` (seed {seed}): {args}"),
    "reference_loses": N_("{file} fails `{case}` (seed {seed}) within half the limits. {cause}"),
    "constant_scores": N_(
        "Always answering {value} scores {points}, more than half (seed {seed})."
    ),
    "mistake_escapes": N_(
        "{file} has full marks in {passes} of {draws} draws, first for seed {seed}."
    ),
    "mistake_unusable": N_("{file} cannot be run. {cause}"),
}

SENTENCES = _ANSWERS | _LIMITS | _ERRORS | _REMARKS | _FILES | _FAULTS | _HOLES
