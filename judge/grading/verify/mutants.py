from judge.languages.model import Mutant as Mutant  # moved
from judge.languages.python.mutants import mutants as mutants  # moved: use Language.mutants
