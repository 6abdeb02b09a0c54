"""Limits on what a person may send. docs/students.md and docs/operating.md state these."""

MB = 1024 * 1024
FILE_BYTES = 2 * MB
"""Of all the files of a submission or a draft together."""
FILES = 50
UPLOAD_MB = 10
"""Of a roster or a gradebook."""
REQUEST_BYTES = 12 * MB
"""Room for an upload, or for a file of Thai text, whose bytes a form triples."""
READ_BYTES = 50 * MB
"""A request of up to this size is read, so that a browser shows our refusal and not its own."""
NAME_LENGTH = 100
PATH_BYTES = 254
COMMENT = 2000
"""Characters, also of a request for a second look and of its answer."""
COMMENTS = 200
SECOND_LOOKS = 3
"""Of one student in one lab."""
KEY_LENGTH = 100
EACH_MINUTE = 20
"""Submissions and trials together."""
WAITING = 5
"""Those of one person that have no result yet."""
RUNS_EACH_MINUTE, RUNS_WAITING = 10, 2
"""The same for runs on a person's own input."""
