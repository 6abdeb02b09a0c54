"""What a student sees and does on the website."""
