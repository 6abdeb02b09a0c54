from judge.web.submitting import Refused as Refused  # moved
from judge.web.submitting import receive as receive  # moved
