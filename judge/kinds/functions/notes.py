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
    "wrong_fields": student_note(
        "The answer{path} must be {wanted}, with the fields {fields}, but it is {value}.",
        "mistyped",
    ),
    "set_missing": student_note("The set{path} lacks the item {item}.", "unordered"),
    "set_extra": student_note("The set{path} should not have the item {item}.", "unordered"),
    "linked_length": student_note(
        "The length of the linked list{path} is {actual}, but should be {expected}."
    ),
    "linked_differs": student_note(
        "Node {number} of the linked list{path} holds {actual}, but should hold {expected}."
    ),
    "linked_cycle": student_note(
        "The linked list that {function} returned never ends: node {last_number}, which holds "
        "{last}, points back to node {back_number}, which holds {back}.",
        "mistyped",
    ),
    "tree_differs": student_note(
        "In the tree{path}, {node} holds {actual}, but should hold {expected}."
    ),
    "tree_missing": student_note("The tree{path} has no node at {node}, where {expected} belongs."),
    "tree_extra": student_note("The tree{path} has {actual} at {node}, where no node belongs."),
    "tree_cycle": student_note(
        "The tree that {function} returned never ends: the node that holds {last} points back up "
        "to the one that holds {back}.",
        "mistyped",
    ),
    "argument_changed": student_note(
        "{function} must not change {name}. It was {expected} before the call, and is {actual} "
        "after it."
    ),
    "argument_unchanged": student_note(
        "{function} must change {name} itself, but {name} is the same after the call. "
        "Changing a copy, or giving the name a new value, does not reach the caller."
    ),
    "argument_wrong": student_note(
        "After the call, {name} should be {expected}, but it is {actual}."
    ),
    "argument_spoilt": student_note(
        "After the call, {name} must still be {wanted}, but it is {actual}.", "mistyped"
    ),
    "argument_cycle": student_note(
        "After the call, {name} never ends, as a node points back to an earlier one: {actual}",
        "mistyped",
    ),
    "nothing_printed": student_note("{function} must print its answer, but it printed nothing."),
    "must_return_nothing": student_note(
        "{function} must return nothing, but it returned {value}.", "mistyped"
    ),
    "returned_not_printed": student_note(
        "{function} must print its answer and return nothing, but it returned {value}.", "mistyped"
    ),
    "returned_not_changed": student_note(
        "{function} must change {name} itself and return nothing, but it returned {value}.",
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
