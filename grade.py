"""`python grade.py ARGS` is `labjudge grade ARGS`."""

import sys

from judge.cli import main

if __name__ == "__main__":
    sys.exit(main(["grade", *sys.argv[1:]]))
