"""Why a file was or was not graded."""

from judge.i18n import N_

FILES = {
    "not_text": N_("This is not a text file. Hand in the source code itself."),
    "damaged_notebook": N_("The notebook is damaged ({detail}). Download it again as .ipynb."),
    "file_too_large": N_("The file is larger than {limit} MB."),
    "no_lab": N_("It has no lab's function or file name."),
    "not_code": N_("It is not source code in a known language."),
    "archive": N_("It is an archive. Unpack it and grade again."),
    "rival": N_("{chosen} was graded instead."),
    "other_lab": N_("It belongs to {lab}, which was not selected."),
    "stray": N_("It is not source code, and is in no student's folder."),
    "link": N_("It is a link or a special file, and those are never opened."),
    "bad_name": N_("Its name is repeated, too long, or leads out of the archive."),
    "environment": N_("It is a Python virtual environment."),
    "too_many_files": N_("From here on, the submission has more than {limit} files."),
    "too_much": N_("The submission has more than {limit} MB of code."),
    "too_deep": N_("It is more than {limit} folders deep."),
}
