"""Labs that ask for functions, which are called with arguments."""
