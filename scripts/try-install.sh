#!/bin/sh
# Install labjudge outside the checkout, from a wheel and from a git URL, and use it there.
# The argument is the scores.csv that `make grade ARGS="--seed 1"` wrote, which both must match.
set -eu

checkout=$(pwd)
expected=$(realpath "${1:?Name the scores.csv of: make grade ARGS=\"--seed 1\"}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
.venv/bin/python -m build --outdir "$work/dist" >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }

cd "$work"
"$checkout/.venv/bin/python" -m venv env
PATH=$work/env/bin:$PATH
wheel=$(ls "$work"/dist/*.whl)

# Compiling only the modules that get imported saves most of an install's time.
unset PYTHONDONTWRITEBYTECODE
install() { pip install --quiet --no-compile --constraint "$checkout/constraints.txt" "$@"; }

for source in "$wheel" "git+file://$checkout"; do
    echo "== $source"
    install "$source"
    pip check
    labjudge doctor
    labjudge grade --seed 1
    cmp out/scores.csv "$expected"
    labjudge check --lang th "$checkout/reference/maze/solution.py" | grep คะแนน
    pip uninstall --quiet --yes labjudge
    rm -r out
done

echo "== a course of one's own, from the wheel"
install "${wheel}[similar,web]"
labjudge init course
cd course
labjudge new own
labjudge verify own --seeds 10
labjudge handout ../handout --lab own
labjudge check reference/own/solution.py --course ../handout
labjudge grade --lab fifteen
labjudge export --gradescope --lab fifteen
labjudge similar --lab fifteen
labjudge serve --check --url https://judge.example.edu
