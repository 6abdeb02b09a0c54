"""The small changes that may cure a wrong Python program: each undoes one usual slip.

They are made of the student's own names and a few constants, never of anybody else's code.
"""
