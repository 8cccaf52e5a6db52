#!/bin/sh
# Installs sindexer on Linux or macOS from a release archive, after checking its SHA-256.
#
#   sh install.sh BASE_URL TAG     the address under which the release's files lie
#   sh install.sh FOLDER [TAG]     a folder that holds them
#
# SINDEXER_INSTALL_DIR is where the program goes; the default is ~/.local/bin.
set -eu

fail() {
  echo "install.sh: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# fetch NAME copies one of the release's files to the work folder.
fetch() {
  if [ -d "$source" ]; then
    cp -- "$source/$1" "$work/$1"
  elif has curl; then
    curl -fsSL --proto-redir =https -o "$work/$1" -- "$source/$1"
  else
    wget -q -O "$work/$1" -- "$source/$1"
  fi || fail "cannot get $source/$1"
}

sha256() { if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1; }

[ $# -eq 1 ] || [ $# -eq 2 ] || fail "usage: sh install.sh BASE_URL TAG, or sh install.sh FOLDER [TAG]"
source=${1%/}
destination=${SINDEXER_INSTALL_DIR:-$HOME/.local/bin}

case $(uname -m) in
x86_64 | amd64) target=x86_64 ;;
aarch64 | arm64) target=aarch64 ;;
*) fail "there is no archive for $(uname -m); build with 'go install ./cmd/sindexer'" ;;
esac
case $(uname -s) in
Linux) target=$target-unknown-linux-gnu ;;
Darwin) target=$target-apple-darwin ;;
*) fail "this script is for Linux and macOS; on Windows, unpack the .zip" ;;
esac

if [ $# -eq 2 ]; then
  name=sindexer-$2-$target
else
  set -- "$source"/sindexer-*-"$target".tar.gz
  if [ $# -ne 1 ] || [ ! -f "$1" ]; then fail "give the release's tag, such as v0.1.0, after $source"; fi
  name=$(basename -- "$1" .tar.gz)
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
fetch "$name.tar.gz"
fetch "$name.tar.gz.sha256"
expected=$(cut -d ' ' -f 1 <"$work/$name.tar.gz.sha256")
if [ -z "$expected" ] || [ "$(sha256 <"$work/$name.tar.gz")" != "$expected" ]; then
  fail "$name.tar.gz does not match its checksum; nothing was installed"
fi

tar -xzf "$work/$name.tar.gz" -C "$work" "$name/sindexer"
mkdir -p -- "$destination"
# Renaming leaves a running server's file alone, where writing over it would fail or crash the server.
cp -- "$work/$name/sindexer" "$destination/.sindexer.new"
version=$("$destination/.sindexer.new" --version) || fail "the program does not run on this system"
mv -f -- "$destination/.sindexer.new" "$destination/sindexer"
echo "Installed $version in $destination. Next: sindexer setup"
case :$PATH: in
*:"$destination":*) ;;
*) echo "Add $destination to your PATH first." ;;
esac
