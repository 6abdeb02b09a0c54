"""Start a course or a lab, and write the handout that students get."""
