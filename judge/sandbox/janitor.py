from judge.sandbox.cleanup import temporary_folder as temporary_folder  # moved
