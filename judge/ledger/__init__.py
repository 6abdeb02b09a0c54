"""What an output folder remembers between runs, and the course's policy file."""
