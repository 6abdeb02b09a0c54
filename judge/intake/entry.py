from judge.intake.files import Item as Entry  # noqa  # moved
from judge.intake.files import is_clutter, readable_name  # noqa  # moved
