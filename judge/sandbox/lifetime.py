from judge.sandbox.cleanup import die_with_parent as die_with_parent  # moved
