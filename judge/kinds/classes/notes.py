"""What is wrong with a class."""

from judge.notes import student_note

NOTES = {
    "call_differs": student_note("The last call, of `{member}`, gives a wrong answer."),
    "call_prints": student_note("The last call, of `{member}`, does not print what it should."),
    "missing_class": student_note("The lab asks for a class named `{name}`, and there is none."),
    "missing_member": student_note(
        "The lab asks for `{member}` in the class `{name}`, and none can be used from outside it."
    ),
    "member_signature": student_note(
        "Code outside the class `{name}` cannot call `{member}` with these parameters: ({params})."
    ),
    "member_hidden": student_note(
        "In an object of the class `{name}`, `{member}` is a value and not a method. "
        "Does an attribute have the method's name?"
    ),
}
