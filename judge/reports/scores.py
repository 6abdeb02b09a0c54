from judge.scores.files import Cell as Cell  # moved
from judge.scores.files import cells_csv as cells_csv  # moved
