from judge.gradebook.xlsx import scores_xlsx  # noqa  # moved
