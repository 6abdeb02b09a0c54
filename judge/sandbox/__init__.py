"""Run a process under limits, confined where the system allows, and say how it ended.

`choice` picks a sandbox, `base` and `process` are the interface that each one implements, and
`policy` lists what a confined process may do. Nothing here knows of labs.
"""
