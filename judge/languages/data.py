from judge.languages.model import Data as Data  # moved
