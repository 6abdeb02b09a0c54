"""The sandbox for any system: Python compiled to WebAssembly.

`image` builds a snapshot of a Python that has imported a harness. `host` is a process that runs
one instance of it after another, `guest` is what runs inside, and `sandbox` is the judge's side.
"""
