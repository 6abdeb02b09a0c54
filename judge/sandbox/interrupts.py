from judge.sandbox.cleanup import uninterrupted as uninterrupted  # moved
