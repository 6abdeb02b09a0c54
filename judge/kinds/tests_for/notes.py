"""What a student's own tests did."""

from judge.notes import student_note

NOTES = {
    "not_caught": student_note("A program with this mistake passes all your tests."),
    "catch_not_tried": student_note("Not tried: your tests must first pass on a right program."),
    "own_test_fails": student_note(
        "`{name}` fails on a right program. Check what it expects against the statement."
    ),
    "own_test_stopped": student_note("`{name}` did not finish on a right program. {cause}"),
    "no_own_tests": student_note("No test was found in your file, or all were skipped."),
    "own_tests_slow": student_note(
        "You may have {limit} tests, and together they may take {seconds} s. Use fewer or smaller."
    ),
}
