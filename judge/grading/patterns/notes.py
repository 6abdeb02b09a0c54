"""What the failures of one function share."""

from judge.notes import student_note

NOTES = {
    "only_none": student_note("It fails only when {number} is None."),
    "only_zero": student_note("It fails only when {number} is 0."),
    "only_negative": student_note("It fails only when {number} is negative."),
    "only_fraction": student_note("It fails only when {number} is not a whole number."),
    "only_even": student_note("It fails only when {number} is even."),
    "only_odd": student_note("It fails only when {number} is odd."),
    "only_equal": student_note("It fails only when {number} equals {other}."),
    "only_greater": student_note("It fails only when {number} is greater than {other}."),
    "only_empty": student_note("It fails only when {list} is empty."),
    "only_one_item": student_note("It fails only when {list} has exactly one item."),
    "only_several": student_note("It fails only when {list} has more than one item."),
    "only_duplicates": student_note("It fails only when {list} has duplicates."),
    "only_no_duplicates": student_note("It fails only when {list} has no duplicates."),
    "only_all_same": student_note("It fails only when all the items of {list} are the same."),
    "only_all_negative": student_note("It fails only when every number in {list} is negative."),
    "only_has_negative": student_note("It fails only when {list} has a negative number."),
    "only_has_zero": student_note("It fails only when {list} has a 0."),
    "only_tie_largest": student_note(
        "It fails only when the largest item of {list} occurs more than once."
    ),
    "only_tie_smallest": student_note(
        "It fails only when the smallest item of {list} occurs more than once."
    ),
    "only_unsorted": student_note("It fails only when {list} is not in ascending order."),
    "only_largest_last": student_note("It fails only when the last item of {list} is its largest."),
    "only_largest_first": student_note(
        "It fails only when the first item of {list} is its largest."
    ),
    "only_capitals_within": student_note(
        "It fails only when an item of {list} has a capital letter."
    ),
    "only_even_length": student_note("It fails only when {list} has an even number of items."),
    "only_odd_length": student_note("It fails only when {list} has an odd number of items."),
    "only_empty_text": student_note("It fails only when {text} is empty."),
    "only_one_letter": student_note("It fails only when {text} is a single character."),
    "only_capitals": student_note("It fails only when {text} has a capital letter."),
    "only_spaces": student_note("It fails only when {text} has a space."),
    "only_digits": student_note("It fails only when {text} has a digit."),
    "only_punctuation": student_note("It fails only when {text} has a punctuation mark."),
    "only_repeated_letter": student_note(
        "It fails only when a character occurs more than once in {text}."
    ),
    "only_above_all": student_note(
        "It fails only when {number} is greater than every item of {list}."
    ),
    "only_below_all": student_note(
        "It fails only when {number} is less than every item of {list}."
    ),
    "only_is_first": student_note("It fails only when {number} equals the first item of {list}."),
    "only_is_last": student_note("It fails only when {number} equals the last item of {list}."),
    "only_twice_in": student_note("It fails only when {number} occurs more than once in {list}."),
    "only_in": student_note("It fails only when {number} is in {list}."),
    "only_not_in": student_note("It fails only when {number} is not in {list}."),
    "only_answer": student_note("It fails only when the right answer is {value}."),
    "always_prints_answer": student_note(
        "Whenever it fails, it prints the right answer but does not return it."
    ),
    "always_returns_nothing": student_note("Whenever it fails, it returns nothing."),
    "always_as_text": student_note("Every wrong answer is the right one turned into text."),
    "always_reversed": student_note("Every wrong answer is the right one reversed."),
    "always_opposite": student_note("Its answer is always the opposite of the right one."),
    "always_wrong_sign": student_note("Every wrong answer is the right one with the wrong sign."),
    "always_too_small": student_note("Every wrong answer is {by} too small."),
    "always_too_large": student_note("Every wrong answer is {by} too large."),
    "always_items_too_small": student_note("In every wrong answer, each number is {by} too small."),
    "always_items_too_large": student_note("In every wrong answer, each number is {by} too large."),
    "always_letter_case": student_note(
        "Every wrong answer differs only in capital and small letters."
    ),
    "always_spacing": student_note("Every wrong answer differs only in spaces or line breaks."),
    "always_rounded_down": student_note(
        "Every wrong answer is a whole number: the right one has lost its fraction."
    ),
    "always_rounded": student_note(
        "Every wrong answer is the right one rounded to a whole number."
    ),
    "always_double": student_note("Every wrong answer is twice the right one."),
    "always_half": student_note("Every wrong answer is half the right one."),
    "always_lacks_last": student_note("Every wrong answer is the right one without its last item."),
    "always_lacks_first": student_note(
        "Every wrong answer is the right one without its first item."
    ),
    "always_sees_first": student_note("It answers as if {list} had only its first item."),
    "always_sees_last": student_note("It answers as if {list} had only its last item."),
    "always_skips_last": student_note("It answers as if the last item of {list} were not there."),
    "always_skips_first": student_note("It answers as if the first item of {list} were not there."),
    "always_unchanged": student_note("Every wrong answer is just {list} as it was given."),
    "always_same_answer": student_note("Every wrong answer is {value}."),
    "always_other_order": student_note(
        "Every wrong answer has the right items in the wrong order."
    ),
    "always_drops_repeats": student_note(
        "Every wrong answer has lost items that should occur more than once."
    ),
    "always_keeps_repeats": student_note(
        "Every wrong answer has the right items, but some of them too often."
    ),
    "always_one_item_short": student_note("Every wrong answer has one item too few."),
    "always_one_item_extra": student_note("Every wrong answer has one item too many."),
    "always_lacks_items": student_note(
        "Every wrong answer lacks some items, and has none that do not belong."
    ),
    "always_extra_items": student_note(
        "Every wrong answer has all the right items, and others too."
    ),
    "always_same_error": student_note(
        "Every failure is the same error in the same place: {type} at {place}."
    ),
}
