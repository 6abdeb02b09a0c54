"""The pages on which a student works."""
