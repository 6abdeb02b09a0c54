"""C: compiled by gcc, and built, run and explained by the same code as C++."""
