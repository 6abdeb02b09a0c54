"""How much a download may hold. docs/downloads.md states these."""

from judge.languages.registry import is_notebook

# A class's zip
MAX_ENTRIES = 200_000
MAX_GB = 4
MAX_INDEX_MB = 64
"""Of its list of names, which has to be read before they can be counted."""

# One student
MAX_FILES = 2000
MAX_DEPTH = 16
MAX_TOTAL_MB = 64
MAX_NESTING = 3
"""A zip, in a zip, in a zip."""
MAX_OWN_ENTRIES = 50_000
MAX_OWN_INDEX_MB = 8
"""Of all their zips together, with room for a virtual environment zipped by mistake."""

# One file
MAX_FILE_MB = 1
MAX_NOTEBOOK_MB = 32
"""A notebook carries its plots with it. Its code is held to the limit of any file."""
MAX_ZIP_MB = 256
MAX_RECORD_MB = 1024
"""Gradescope's record of a class holds the autograder's output for every attempt."""
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1000

GRADESCOPE_RECORD = "submission_metadata.yml"


def most_mb(name: str) -> int:
    """A larger file of this name is never read."""
    name = name.lower()
    if name.endswith(".zip"):
        return MAX_ZIP_MB
    if name == GRADESCOPE_RECORD:
        return MAX_RECORD_MB
    return MAX_NOTEBOOK_MB if is_notebook(name) else MAX_FILE_MB
