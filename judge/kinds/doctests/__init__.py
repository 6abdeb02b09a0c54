"""Labs that ask for whatever Python can say, in sessions of `>>>` statements."""
