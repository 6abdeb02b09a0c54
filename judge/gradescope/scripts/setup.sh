#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
[ -f autograder.json ] || cd source

missing=()
need() { command -v "$1" >/dev/null || missing+=("$2"); }
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3 python3-venv)
python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || missing+=(libseccomp2)
# COMPILERS
if [ ${#missing[@]} -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

python3 -m venv ../venv
../venv/bin/python -m pip install --quiet --requirement requirements.txt
# A lab that does not work here fails the build now, and not a student's submission later.
../venv/bin/python -m judge.gradescope rehearse
