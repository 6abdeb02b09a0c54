from judge.gradebook.summary import headline, remarks  # noqa  # moved
