from judge.languages.registry import LANGUAGES
from judge.languages.registry import language_of as language_of  # moved

SUFFIXES = {name: each.suffixes for name, each in LANGUAGES.items()}  # moved: use LANGUAGES
HEADER_SUFFIXES = LANGUAGES["cpp"].header_suffixes  # moved: use is_header
LANGUAGE_NAMES = {name: each.title for name, each in LANGUAGES.items()}  # moved: use LANGUAGES
