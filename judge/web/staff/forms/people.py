from judge.web.staff.forms import GradebookForm as GradebookForm  # moved
