"""labjudge, an autograder for programming labs. The public names are in `judge.lab`."""
