"""How a test of a suite failed, and what can be wrong with a suite."""

from judge.notes import staff_note, student_note

NOTES = {
    "test_failed": student_note("The test did not get what it expects."),
    "test_partial": student_note("The test gave only a part of its points."),
    "test_skipped": student_note("The test was skipped, so it earns nothing."),
    "test_timed_out": student_note("Your code was still running when the test's own time was up."),
    "test_uncompiled": student_note("This test needs code that is missing or does not compile."),
    "test_not_run": student_note("This test could not be started with your code."),
    "test_equals_everything": student_note(
        "An object of yours says that it equals values which differ. Check how it compares."
    ),
    "test_tampered": student_note(
        "Your code changed how tests are run or checked, so this one does not count.",
        topic="trespass",
    ),
    "test_reached": student_note("This test could not be started with your code."),
    "test_broken": student_note("The test itself has an error."),
    "suite_broken": staff_note(
        "The suite is broken at {file}. {detail}", "quotes_input", topic="judge"
    ),
    "suite_stopped": staff_note(
        "The suite stops at {file}, whatever is handed in. {cause}", "quotes_input", topic="judge"
    ),
    "suite_empty": staff_note("No test in {file} is run. Check their names.", topic="judge"),
    "suite_too_large": staff_note(
        "The suite has more than {limit} tests. Use fewer.", topic="judge"
    ),
}
