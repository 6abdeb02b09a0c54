"""Read and validate banks, load a lab's trusted code, and draw the cases for a seed."""
