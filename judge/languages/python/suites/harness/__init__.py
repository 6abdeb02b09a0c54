"""What runs a suite inside the sandbox. It starts no process, and knows nothing of the judge."""
