"""What runs inside WebAssembly, to make its Python behave as the one in the Linux sandbox does.

Nothing here confines anything: graded code can undo all of it, and gains nothing by that.
"""
