"""Why a file was or was not graded."""

from judge.i18n import N_

FILES = {
    "not_text": N_("This is not a text file. Hand in the source code itself."),
    "damaged_notebook": N_("The notebook is damaged ({detail}). Download it again as .ipynb."),
    "file_too_large": N_("The file is larger than {limit} MB."),
    "no_lab": N_("It has no lab's function or file name."),
    "not_code": N_("It is not source code in a known language."),
    "archive": N_("It is an archive, and only a zip is opened. Unpack it and grade again."),
    "rival": N_("{chosen} was graded instead."),
    "other_lab": N_("It belongs to {lab}, which was not selected."),
    "stray": N_("It is not source code, and is in no student's folder."),
    "link": N_("It is a link or a special file, and those are never opened."),
    "bad_name": N_("Its name is repeated, too long, or leads out of the archive."),
    "environment": N_("It is a Python virtual environment."),
    "too_many_files": N_("From here on, the submission has more than {limit} files."),
    "too_much": N_("The submission has more than {limit} MB of code."),
    "too_deep": N_("It is more than {limit} folders deep."),
    "zip_damaged": N_("The zip is damaged, or is not a zip. Zip the work again."),
    "zip_encrypted": N_("The zip has a password. Zip the work again without one."),
    "zip_method": N_("It is compressed in an unusual way. Zip it again with the usual settings."),
    "zip_nested": N_("It lies inside {limit} other zips."),
    "zip_crowded": N_("The zip has more than {entries} files, or {limit} MB of file names."),
    "whole_class": N_("It is a whole class's download, and not one student's work."),
    "unnamed": N_("Its name does not say whose it is, as the other names in the download do."),
    "superseded": N_("It is from an earlier attempt."),
    "no_code": N_("It is from an attempt that has no source code."),
    "latest_attempt": N_("Of {count} attempts, the latest was taken: {time}."),
    "earlier_attempt_used": N_(
        "Of {count} attempts, the latest that has source code was taken: {time}."
    ),
    "latest_upload": N_("{file} was uploaded more than once. The latest was taken: {chosen}."),
    "earlier_file": N_("{file} is from an earlier attempt, as no later one answers this lab."),
}
