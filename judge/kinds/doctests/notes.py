"""What is wrong with the output of a doctest's statement."""

from judge.notes import student_note

NOTES = {
    "statement_differs": student_note("The last statement does not give the expected output."),
    "no_output": student_note(
        "The last statement gave nothing. Is a `return` or a `print` missing?"
    ),
    "no_value": student_note(
        "The last statement gave None. Does every way through your code end in a return?"
    ),
    "should_return": student_note("Your code printed its answer. Return it instead."),
    "should_print": student_note("Your code returned its answer. Print it instead."),
    "unasked_value": student_note("The last statement must give None, but it gave a value."),
    "unasked_print": student_note("Your code printed something that is not asked for."),
    "should_raise": student_note("The last statement must raise {wanted}, but it did not."),
    "raised_another": student_note(
        "The last statement must raise {wanted}, but it raised {found}."
    ),
    "message_differs": student_note("{wanted} is right, but its message is not the expected one."),
    "assertion_failed": student_note("What the last statement asserts is not true."),
    "statement_failed": student_note(
        "The last statement could not be carried out with what your code gave it."
    ),
    "equals_everything": student_note(
        "An object of the class {class} says that it equals things that it does not, "
        "so comparing it proves nothing."
    ),
    "only_looks_right": student_note(
        "The answer must be a plain value, but it has an object of the class {class} that "
        "only looks like one."
    ),
}
