"""Notes that only C and C++ code gets."""

from judge.notes import student_note

NOTES = {
    "include_outside": student_note(
        "The code includes a file that is not part of your submission.", topic="trespass"
    ),
    "allowance": student_note(
        "Your code uses what only some compilers accept: {names}. It was allowed here."
    ),
    "include_missing": student_note(
        "Your code lacks an `#include` for something that it uses. "
        "Only some compilers accept that, and it was allowed here."
    ),
    "not_in_standard": student_note(
        "This lab asks for the standard {standard}, and your code does not compile under it."
    ),
    "warning_forbidden": student_note(
        "This lab allows no warnings from the compiler, and your code has one."
    ),
    "private_member": student_note(
        "`{member}` is not public in the class `{name}`. Declare it after a line `public:`."
    ),
    "leak": student_note("Memory that your code took was not freed before the program ended."),
    "error_null_SIGSEGV": student_note(
        "The program crashed by using a pointer that is null, or was never set."
    ),
    "outside_array": student_note(
        "{place} reaches outside an array. With n items, the last index is n - 1, "
        "and a string needs one more place for its end."
    ),
    "outside_block": student_note(
        "{place} reaches outside the memory of an array or a pointer. "
        "Check the index, and the size that was allocated."
    ),
    "used_after_free": student_note("{place} uses memory that has already been freed."),
    "used_after_scope": student_note(
        "{place} uses a local variable of a function or block that has already ended."
    ),
    "freed_twice": student_note("{place} frees memory that has already been freed."),
    "bad_memory": student_note(
        "The program uses memory that it has freed, or that is not its own. No one line of yours "
        "was found for this, so check each pointer and size that your code sets."
    ),
    "wrong_free": student_note(
        "{place} frees memory in the wrong way. `free` is for what `malloc` gave, "
        "`delete` for `new`, and `delete[]` for `new[]`."
    ),
    "overflow": student_note(
        "{place} computes a number that is too large for its type. "
        "`long long` holds more than `int`."
    ),
    "no_ampersand": student_note(
        "{place} gives `scanf` a value where it needs an address. Write `&` before the variable."
    ),
    "unset_variable": student_note("{place} uses `{name}` before it has been given a value."),
    "maybe_unset_variable": student_note(
        "{place} may use `{name}` before it has been given a value."
    ),
    "compiler_warning": student_note("The compiler warns about {place}: {warning}"),
}
