"""Build a submission and run steps on it. All that is particular to a language is in its folder.

A folder has `description.py` (facts), `language.py` (what is done with source text) and
`program.py` (building and running), and its name is in `registry.py`.
"""
