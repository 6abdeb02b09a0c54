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
