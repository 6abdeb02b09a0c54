"""C++: compile once in the sandbox, then call the function through the types it declares."""
