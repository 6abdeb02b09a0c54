from judge.bank.cases import default_name as default_name  # moved
from judge.bank.files import input_files as input_files  # moved
