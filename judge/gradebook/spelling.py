from judge.gradebook.normalise import LONGEST, are_strangers, id_key, name_keys, tidy  # noqa  # moved
