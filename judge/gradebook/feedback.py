from judge.gradebook.moodle_feedback import entry_name, write_feedback  # noqa  # moved
