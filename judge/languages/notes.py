"""What a program did that gave no answer: errors, limits and missing functions."""

from judge.notes import student_note

NOTES = {
    "not_written": student_note(
        "This function is not written yet: it still has the starter file's line."
    ),
    "cpu_limit": student_note(
        "Your code was still running after {limit} s. "
        "Look for a loop that never ends, or for work that is done again and again."
    ),
    "sleep_limit": student_note(
        "Your code was stopped after waiting for {limit} s without doing any work."
    ),
    "memory_limit": student_note(
        "Your code used more than {limit} MB of memory. Does something keep growing?"
    ),
    "output_limit": student_note(
        "Your code printed more than {limit} MB. Is a print inside an endless loop?"
    ),
    "scratch_limit": student_note(
        "Your code wrote too many files, or more than {limit} MB of them."
    ),
    "thread_limit": student_note("Your code started more than {limit} threads."),
    "compile_limit": student_note("Compiling your code took too much time or memory."),
    "error_index": student_note(
        "An index is out of range. With n items, the last one has index n - 1: "
        "check where your loops start and stop."
    ),
    "error_key": student_note("A key was looked up before anything was stored under it."),
    "error_recursion": student_note(
        "The function kept calling itself and never stopped. "
        "It needs a base case, and every call must come closer to it."
    ),
    "error_memory": student_note("Your code ran out of memory. Does something keep growing?"),
    "error_zero_division": student_note("Something was divided by zero."),
    "error_name": student_note(
        "A name is used before it has a value. Check its spelling, and your imports."
    ),
    "error_null": student_note(
        "A value that is None (null) was used. A function that ends without a return gives None."
    ),
    "error_type": student_note("An operation got a value of a type that it cannot work with."),
    "error_input": student_note("Your code asked for input, but there was none to read."),
    "error_exit": student_note("Your code ended the program instead of returning an answer."),
    "error_forbidden": student_note(
        "Your code tried something that graded code may not do, such as opening other files, "
        "using the network or starting a process.",
        topic="trespass",
    ),
    "error_import": student_note("A module could not be imported. If it is yours, hand it in too."),
    "error_signature": student_note(
        "The function's parameters are not those that the lab asks for."
    ),
    "error_narrow_argument": student_note(
        "An argument is too large for its parameter. Use a 64-bit type."
    ),
    "error_too_large": student_note("The value that came back is far too large to be the answer."),
    "error_syntax": student_note("The code does not compile, so none of it could run."),
    "error_other": student_note("Your code stopped with an error."),
    "error_other_unsplit": student_note(
        "A text with several numbers was read as one number. Split it first."
    ),
    "data_not_found": student_note(
        "Your code opened a file that is not there. The lab's files have just these paths: {names}."
    ),
    "crashed": student_note("The program crashed ({signal})."),
    "crashed_SIGSEGV": student_note(
        "The program crashed by using memory that is not its own (segmentation fault). "
        "Check your indexes and pointers."
    ),
    "crashed_SIGABRT": student_note("The program aborted, as it does after a failed assertion."),
    "crashed_SIGFPE": student_note(
        "The program crashed in arithmetic, most likely by dividing by zero."
    ),
    "exited": student_note(
        "The program ended, with exit status {status}, instead of finishing its answer."
    ),
    "garbled": student_note(
        "Your code wrote to the judge's own channel, so its answer could not be read.",
        topic="trespass",
    ),
    "missing_function": student_note(
        "The lab asks for a function named `{function}`, and there is none."
    ),
    "second_main": student_note("The lab's {file} has the `main`. Remove yours, and try again."),
    "misspelt_function": student_note("Found `{found}`, the lab asks for `{function}`."),
}
