#!/bin/sh
# Install labjudge outside the checkout, from a wheel and from a git URL, and use it there.
set -eu

checkout=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
.venv/bin/python -m build --outdir "$work/dist" >"$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
.venv/bin/labjudge grade --seed 1 --out "$work/expected" >/dev/null

cd "$work"
for source in "$work"/dist/*.whl "git+file://$checkout"; do
    echo "== $source"
    rm -rf env out
    "$checkout/.venv/bin/python" -m venv env
    env/bin/pip install --quiet --constraint "$checkout/constraints.txt" "$source"
    env/bin/labjudge doctor
    env/bin/labjudge grade --seed 1
    cmp out/scores.csv expected/scores.csv
    env/bin/labjudge check --lang th "$checkout/reference/maze/solution.py" | grep คะแนน
done

echo "== a course of one's own, from the wheel"
env/bin/pip install --quiet --force-reinstall --no-deps dist/*.whl
env/bin/pip install --quiet --constraint "$checkout/constraints.txt" "$(ls dist/*.whl)[similar,web]"
PATH=$work/env/bin:$PATH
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
