#!/bin/sh
# Install the programs that the tests run for real, where any is missing.
set -eu

missing=
need() { command -v "$1" >/dev/null || missing="$missing $2"; }
need g++ g++
need javac default-jdk-headless
need git git
need setpriv util-linux
command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || need chromium chromium
# shellcheck disable=SC2086
[ -z "$missing" ] || sh scripts/install.sh $missing
