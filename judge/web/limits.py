"""Limits on what a person may send. docs/students.md and docs/operating.md state these."""

MB = 1024 * 1024
FILE_BYTES = 2 * MB
REQUEST_BYTES = 12 * MB
"""A roster or a gradebook may be 10 MB, and a form triples the bytes of Thai text."""
NAME_LENGTH = 100
KEY_LENGTH = 100
EACH_MINUTE = 20
"""Submissions and trials together."""
WAITING = 5
"""Those of one person that have no result yet."""
