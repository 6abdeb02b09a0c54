"""What the two scripts call, in the unpacked zip."""

import sys
from pathlib import Path

from judge.gradescope.run import main

sys.exit(main(sys.argv[1], Path.cwd()))
