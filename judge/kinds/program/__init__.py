"""Labs that ask for a whole program, which reads stdin and writes stdout."""
