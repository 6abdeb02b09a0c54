#!/bin/sh
# Install Debian or Ubuntu packages; on another system, name what is needed.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "Install these, under your system's names for them, and try again: $*" >&2
    exit 1
fi
echo "Installing $*"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
