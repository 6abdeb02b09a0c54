"""What runs beside a student's Python code, inside the sandbox.

It lives in the warm parent, where every imported module makes every fork dearer. So it imports
only modules that are built in or already loaded, and nothing else of the judge.
"""
