"""A course folder: its labs, their files, and the cases that a seed draws."""
