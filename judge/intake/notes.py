"""Why a file was or was not graded."""

from judge.notes import student_note

NOTES = {
    "not_text": student_note("This is not a text file. Hand in the source code itself."),
    "file_too_large": student_note("The file is larger than {limit} MB."),
    "no_lab": student_note("It has no lab's function or file name."),
    "not_code": student_note("It is not source code in a known language."),
    "archive": student_note(
        "It is an archive, and only a zip is opened. Unpack it and grade again."
    ),
    "rival": student_note("{chosen} was graded instead."),
    "other_lab": student_note("It belongs to {lab}, which was not selected."),
    "stray": student_note("It is not source code, and is in no student's folder."),
    "link": student_note("It is a link or a special file, and those are never opened."),
    "bad_name": student_note("Its name is repeated, too long, or leads out of the archive."),
    "environment": student_note("It is a Python virtual environment."),
    "too_many_files": student_note("From here on, the submission has more than {limit} files."),
    "too_much": student_note("The submission has more than {limit} MB of code."),
    "too_deep": student_note("It is more than {limit} folders deep."),
    "search_cut_short": student_note(
        "The search for this lab's file stopped at {file}, so there is no score yet. {cause} "
        "Remove what is not your own work, and have it graded again.",
        topic="judge",
    ),
    "zip_damaged": student_note("The zip is damaged, or is not a zip. Zip the work again."),
    "zip_encrypted": student_note("The zip has a password. Zip the work again without one."),
    "zip_method": student_note(
        "It is compressed in an unusual way. Zip it again with the usual settings."
    ),
    "zip_nested": student_note("It lies inside {limit} other zips."),
    "zip_crowded": student_note(
        "The zip has more than {entries} files, or {limit} MB of file names."
    ),
    "whole_class": student_note("It is a whole class's download, and not one student's work."),
    "unnamed": student_note(
        "Its name does not say whose it is, as the other names in the download do."
    ),
    "superseded": student_note("It is from an earlier attempt.", topic="attempts"),
    "no_code": student_note("It is from an attempt that has no source code.", topic="attempts"),
    "latest_attempt": student_note("Of {count} attempts, the latest was taken: {time}."),
    "earlier_attempt_used": student_note(
        "Of {count} attempts, the latest that has source code was taken: {time}."
    ),
    "latest_upload": student_note(
        "{file} was uploaded more than once. The latest was taken: {chosen}."
    ),
    "earlier_file": student_note(
        "{file} is from an earlier attempt, as no later one answers this lab."
    ),
    "provided_file": student_note(
        "The lab provides {file}, and its own is always used. Hand in the code that you write."
    ),
    "provided_changed": student_note(
        "Your {file} differs from the one that the lab provides. The lab's own was used."
    ),
    "part_missing": student_note("This lab also needs {files}. Hand in all its files together."),
    "files_unused": student_note(
        "Your code does not use these files, so they were not run: {files}."
    ),
    "several_files": student_note("{chosen} was graded for this lab, and not {others}."),
}
