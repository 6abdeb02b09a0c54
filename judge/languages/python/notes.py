"""Notes that only Python code gets: usual slips, broken rules, and skipped lines."""

from judge.notes import student_note

NOTES = {
    "missing_self": student_note(
        "A method gets its object as its first parameter. In the class `{name}`, "
        "write `def {member}({params})`."
    ),
    "missing_constructor": student_note(
        "The class `{name}` has no constructor. Write a method named `__init__`."
    ),
    "misspelt_constructor": student_note(
        "The class `{name}` has `{found}`, and no constructor. "
        "A constructor is named `__init__`, with two underscores on each side."
    ),
    "error_other_fraction": student_note(
        "`int` cannot read a number with a decimal point. `float` can."
    ),
    "rule_forbidden": student_note(
        "{function} must do without `{word}`, which is used here: {place}.", "rule"
    ),
    "rule_no_loops": student_note(
        "{function} must do without loops and comprehensions. One is here: {place}.", "rule"
    ),
    "rule_one_statement": student_note(
        "{function} must be a single statement, such as one `return`. There is more here: {place}.",
        "rule",
    ),
    "rule_no_recursion": student_note(
        "{function} must do without recursion, but a function leads back to itself here: {place}.",
        "rule",
    ),
    "console_calls": student_note(
        "Your program uses {names} to pause, beep or clear the screen. That costs no points."
    ),
    "rule_helper": student_note(
        "{function} must use a helper of your own that is called `{word}`.", "rule"
    ),
    "rule_required": student_note("{function} must use `{word}`, and it does not.", "rule"),
    "rule_loop": student_note("{function} must use a loop, and it does not.", "rule"),
    "rule_recursion": student_note(
        "{function} must be recursive, but neither it nor a function that it uses calls itself.",
        "rule",
    ),
    "rule_package": student_note(
        "This lab allows only the standard library and {allowed}, but {function} uses `{word}` "
        "here: {place}. If that is a file of yours, hand it in too.",
        "rule",
    ),
    "rule_no_packages": student_note(
        "This lab allows only the standard library, but {function} uses `{word}` here: {place}. "
        "If that is a file of yours, hand it in too.",
        "rule",
    ),
    "damaged_notebook": student_note(
        "The notebook is damaged ({detail}). Download it again as .ipynb."
    ),
    "top_level_input": student_note(
        "{place} asks for input while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_exit": student_note(
        "{place} ends the program while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_error": student_note(
        "{place} failed while the file loaded ({type}: {message}), so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_demo": student_note(
        "{place} tries your function out, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_limit": student_note(
        "{place} did not finish while the file loaded, so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_cell": student_note(
        "{place} does not compile ({message}), so that cell was skipped."
    ),
    "cell_failed": student_note("{place} failed ({type}: {message}), so it was skipped."),
}
