"""Take stored submissions from the queue, and give each its one score."""
