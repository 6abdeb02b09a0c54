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
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "The tests need these, under your system's names for them:$missing" >&2
    exit 1
fi
echo "Installing what the tests need:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
