"""What instructors and assistants do on the website."""
