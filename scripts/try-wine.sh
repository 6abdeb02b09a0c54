#!/bin/sh
# Install labjudge in a Windows Python under Wine, and use it as a student and an instructor would.
# Usage: sh scripts/try-wine.sh [PYTHON_VERSION [FOLDER [student|instructor]]].
# A FOLDER is kept, for the next run.
# It needs Wine (Debian's wine64), binutils and micromamba, and takes a few minutes.
set -eu

version=${1:-3.10}
checkout=$(pwd)
wine=$(command -v wine64 || ls /usr/lib/wine/wine64 2>/dev/null || command -v wine) ||
    { echo "Install Wine (the package wine64) and try again." >&2; exit 2; }
command -v micromamba >/dev/null || { echo "Install micromamba and try again." >&2; exit 2; }
if [ $# -ge 2 ]; then
    mkdir -p "$2"
    work=$(cd "$2" && pwd)
else
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
fi
export WINEPREFIX="$work/prefix" WINEDEBUG=-all LANG=C.UTF-8
python=$work/python$version

# Windows's Python cannot use a Unix file as a standard stream, so it gets a pipe.
windows() {
    { "$wine" "$@" </dev/null 2>&1 && echo 0 >"$work/status" || echo 1 >"$work/status"; } | cat
    return "$(cat "$work/status")"
}

[ -d "$WINEPREFIX" ] || windows winecfg -v win10
# wasmtime asks this library for random numbers. Wine 8 lacks it, but has the function elsewhere.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
[ -f "$random" ] || ld -m i386pep --shared --entry 0 -o "$random" "$work/random.def"
fetch() { [ -d "$1" ] || micromamba create --yes --quiet --prefix "$1" --platform win-64 --channel conda-forge "$2"; }
fetch "$python" "python=$version"
fetch "$work/jdk" openjdk=17
# micromamba puts pip where Linux would have it, in a lib/ that hides Lib/ from Windows.
rm -rf "${python:?}/lib" "$work/handout" "$work"/wheels/labjudge-*
.venv/bin/python -m pip wheel --quiet --no-deps --wheel-dir "$work/wheels" .
download() {
    .venv/bin/python -m pip download --quiet --dest "$work/wheels" --platform win_amd64 \
        --python-version "$version" --only-binary :all: "$@"
}
# pip follows the markers of the Python that runs it, so what only the other needs is named here.
download "$(ls "$work"/wheels/labjudge-*)[wasm]" colorama exceptiongroup tomli
# NumPy 2 calls a function that Wine 8 lacks.
download pip 'numpy<2' copydetect
.venv/bin/labjudge handout "$work/handout" >/dev/null

cd "$work"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE XDG_CACHE_HOME LANGUAGE LC_ALL LC_MESSAGES
export WINEPATH="Z:$python;Z:$python/Library/bin;Z:$python/Scripts;Z:$work/jdk/Library/lib/jvm/bin"
pip=$(ls wheels/pip-*.whl | tail -n 1)/pip
windows "$python/python.exe" "$pip" uninstall --quiet --quiet --yes labjudge
windows "$python/python.exe" "$pip" install --quiet --no-index --no-warn-script-location --find-links wheels 'labjudge[similar,wasm]' 'numpy<2'
windows "$python/python.exe" -X utf8 "$checkout/scripts/windows_trial.py" handout ${3:+"$3"}
