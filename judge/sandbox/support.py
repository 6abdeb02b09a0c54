from judge.sandbox.choice import why_no_sandbox  # moved

obstacle = why_no_sandbox  # moved
