"""What is wrong with a program's output, files or conversation, and what was allowed for."""

from judge.notes import student_note

NOTES = {
    "output_differs": student_note(
        "Line {actual_line} of your output has “{actual}” where “{expected}” belongs.", "spaces"
    ),
    "output_ends": student_note(
        "Your output ends too soon: “{expected}” should come next.", "spaces"
    ),
    "output_extra": student_note(
        "Your output should have ended, but goes on with “{actual}” on line {actual_line}.",
        "spaces",
    ),
    "line_missing": student_note(
        "Your output lacks the line “{text}”. The order of lines does not matter.", "unordered"
    ),
    "line_extra": student_note(
        "Line {number} of your output, “{text}”, should not be there. "
        "The order of lines does not matter.",
        "unordered",
    ),
    "line_repeated": student_note(
        "Your output has the line “{text}” too often, again on line {number}.", "unordered"
    ),
    "prompt_differs": student_note(
        "Only the text that asks for input differs. This lab counts it as output, so print just "
        "what the statement shows: where it shows no prompt, read without one."
    ),
    "pause_allowed": student_note(
        "Your program ends by waiting for a key. That was passed over, and costs no points."
    ),
    "line_by_line": student_note(
        "Your program works only if its input comes a line at a time, so it was given so. That "
        "costs no points. To read from a file too, make one reader and use it for every read."
    ),
    "screen_codes": student_note(
        "Your program clears or colours the screen. That was passed over, and costs no points."
    ),
    "own_files": student_note("Your own {names} was put where your program runs."),
    "own_files_left_out": student_note(
        "Your program is right only without your own {names}, so that was left out. This costs "
        "no points."
    ),
    "status_differs": student_note(
        "The program ended with exit status {actual}, where {expected} is right."
    ),
    "file_missing": student_note("The file {name} was not written."),
    "file_unwanted": student_note("For this input, the file {name} should not be written."),
    "file_empty": student_note("The file {name} is empty. Was it closed after writing?"),
    "file_differs": student_note(
        "Line {actual_line} of {name} has “{actual}” where “{expected}” belongs.", "spaces"
    ),
    "file_ends": student_note("{name} ends too soon: “{expected}” should come next.", "spaces"),
    "file_extra": student_note(
        "{name} should have ended, but goes on with “{actual}” on line {actual_line}.", "spaces"
    ),
    "file_lines_differ": student_note(
        "{name} has the line “{text}” too often or too seldom. The order of lines does not matter."
    ),
    "validator_says": student_note("Your output is not right: {text}"),
    "not_valid": student_note("Your output is not a right answer to this input."),
    "partly_right": student_note("Your answer is allowed, but a better one earns more points."),
    "interactor_says": student_note("The other side of the conversation says: {text}"),
    "rejected": student_note("The other side of the conversation did not accept what you printed."),
    "not_understood": student_note(
        "The other side of the conversation could not read what you printed. Print only what the "
        "statement asks for."
    ),
    "interaction_cut_short": student_note("Your program ended before the conversation was over."),
    "interaction_stuck": student_note(
        "Your program waits for input while the other side waits for a line from it. Print a "
        "whole line before you read, and flush it."
    ),
}
