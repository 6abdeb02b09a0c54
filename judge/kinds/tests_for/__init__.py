"""Labs in which students write the tests, which are scored by the wrong programs they catch."""
