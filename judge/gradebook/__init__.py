"""Class lists and gradebooks: who is in the class, and where their scores go."""
