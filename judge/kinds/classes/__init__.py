"""Labs in which students write classes, which are tried with sequences of calls."""
