#!/bin/sh
# Install the programs that the tests run for real, where any is missing.
set -eu

missing=
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
need g++ g++
need javac default-jdk-headless
[ -e /usr/share/java/junit4.jar ] || missing="$missing junit4"
[ -e /usr/share/java/junit-jupiter-api.jar ] || missing="$missing junit5"
need node nodejs
need npm npm
need go golang-go
need rustc rustc
need guile guile-3.0
need sqlite3 sqlite3
need soffice libreoffice-calc-nogui
need git git
need setpriv util-linux
need redis-server redis-server
command -v initdb >/dev/null || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || need chromium chromium
command -v firefox >/dev/null || need firefox-esr firefox-esr
# shellcheck disable=SC2086
[ -z "$missing" ] || sh scripts/install.sh $missing

# A real provider for the university's login, and the accessibility check.
if [ ! -d .venv/node/node_modules/axe-core ]; then
    npm install --silent --no-save --ignore-scripts --prefix .venv/node oidc-provider@8.8.1 axe-core@4.14.1
fi

# From version 14, gcc refuses old C that it used to warn about.
if [ ! -x "${LABJUDGE_NEW_GCC:-.venv/gcc}/bin/gcc" ] && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$PWD/.venv/gcc" --channel conda-forge 'gcc>=14'
fi

# Gradescope's image has Python 3.10, on which the tests run the autograder.
for python in "${LABJUDGE_PYTHON310:-}" python3.10 .venv/python310/bin/python3.10 \
    "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.10*/bin/python3.10; do
    if "$python" -c 'import ensurepip' 2>/dev/null; then exit 0; fi
done
if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$PWD/.venv/python310" --channel conda-forge python=3.10
else
    echo "No Python 3.10, so the Gradescope tests are skipped. LABJUDGE_PYTHON310 may name one." >&2
fi
