"""What a program did."""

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

ANSWERS = {
    "differs": N_("The answer is not the expected one."),
    "differs_at": N_("The answers first differ at {path}: expected {expected}, got {actual}."),
    "differs_in_length": N_("The list{path} has {actual} items, but should have {expected}."),
    "differs_in_shape": N_("The array has the shape {actual}, but should have {expected}."),
    "item_missing": N_("The list{path} lacks the item {item}. The order does not matter."),
    "item_extra": N_("The list{path} should not have the item {item}. The order does not matter."),
    "item_count": N_(
        "The list{path} has {actual} of the item {item}, but should have {expected}. "
        "The order does not matter."
    ),
    "not_an_array": N_(
        "{function} must return {wanted}, with rows of one length and numbers of 64 bits at most, "
        "but it returned {value}."
    ),
    "exception_missing": N_("{function} must raise {wanted} for this input, but it returned."),
    "exception_wrong": N_("This input calls for {wanted}, but your code raised {type}."),
    "exception_unexpected": N_("Your code raised {type}, but this input has an answer to return."),
    "exception_undeclared": N_(
        "If that exception is the right answer, add `raises: {type}` to the function in the bank."
    ),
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
    "line_missing": N_("Your output lacks the line “{text}”. The order of lines does not matter."),
    "line_extra": N_(
        "Line {number} of your output, “{text}”, should not be there. "
        "The order of lines does not matter."
    ),
    "line_repeated": N_("Your output has the line “{text}” too often, again on line {number}."),
}

_RULES = {
    "rule_forbidden": N_("{function} must do without `{word}`, which is used here: {place}."),
    "rule_no_loops": N_(
        "{function} must do without loops and comprehensions. One is here: {place}."
    ),
    "rule_no_recursion": N_(
        "{function} must do without recursion, but a function leads back to itself here: {place}."
    ),
    "rule_required": N_("{function} must use `{word}`, and it does not."),
    "rule_loop": N_("{function} must use a loop, and it does not."),
    "rule_recursion": N_(
        "{function} must be recursive, but neither it nor a function that it uses calls itself."
    ),
    "rule_package": N_(
        "This lab allows only the standard library and {allowed}, but {function} uses `{word}` "
        "here: {place}. If that is a file of yours, hand it in too."
    ),
    "rule_no_packages": N_(
        "This lab allows only the standard library, but {function} uses `{word}` here: {place}. "
        "If that is a file of yours, hand it in too."
    ),
    "not_written": N_("This function is not written yet: it still has the starter file's line."),
    "wrong_language": N_("This lab takes answers only in {languages}."),
}

LIMITS = {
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

ERRORS = _RULES | {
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
    "data_not_found": N_(
        "Your code opened a file that is not there. The lab's files have just these paths: {names}."
    ),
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
