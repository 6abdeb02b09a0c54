from judge.languages.base import read_source as read_source  # moved
