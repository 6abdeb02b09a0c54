"""Run one confined process and say how it ended. Nothing here knows of labs."""
