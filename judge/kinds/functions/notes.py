"""What is wrong with a function's answer."""

from judge.notes import student_note

NOTES = {
    "differs": student_note("The answer is not the expected one."),
    "differs_at": student_note(
        "The answers first differ at {path}: expected {expected}, got {actual}."
    ),
    "differs_in_length": student_note(
        "The list{path} has {actual} items, but should have {expected}."
    ),
    "differs_in_shape": student_note(
        "The array has the shape {actual}, but should have {expected}."
    ),
    "item_missing": student_note(
        "The list{path} lacks the item {item}. The order does not matter.", "unordered"
    ),
    "item_extra": student_note(
        "The list{path} should not have the item {item}. The order does not matter.",
        "unordered",
    ),
    "item_count": student_note(
        "The list{path} has {actual} of the item {item}, but should have {expected}. "
        "The order does not matter.",
        "unordered",
    ),
    "not_an_array": student_note(
        "{function} must return {wanted}, with rows of one length and numbers of 64 bits at most, "
        "but it returned {value}.",
        "mistyped",
    ),
    "exception_missing": student_note(
        "{function} must raise {wanted} for this input, but it returned.", "mistyped"
    ),
    "exception_wrong": student_note("This input calls for {wanted}, but your code raised {type}."),
    "exception_unexpected": student_note(
        "Your code raised {type}, but this input has an answer to return."
    ),
    "exception_undeclared": student_note(
        "If that exception is the right answer, add `raises: {type}` to the function in the bank."
    ),
    "key_missing": student_note("The answer has no entry {path}."),
    "key_extra": student_note("The answer has an entry {path} that should not be there."),
    "wrong_type": student_note(
        "{function} must return {wanted}, but it returned {value}, of type {found}.", "mistyped"
    ),
    "wrong_part": student_note(
        "Item {path} of the answer must be {wanted}, but it is {value}, of type {found}.",
        "mistyped",
    ),
    "no_return": student_note(
        "{function} returned nothing (None). Does every way through it end in a return?",
        "mistyped",
    ),
    "printed_not_returned": student_note(
        "{function} printed something but returned nothing (None). "
        "Return the answer instead of printing it.",
        "mistyped",
    ),
}
