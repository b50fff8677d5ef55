#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update
  apt-get install -y python3 python3-venv libseccomp2
fi
if [ -f "$root/source/apt.txt" ]; then # Octave or R
  apt-get update
  DEBIAN_FRONTEND=noninteractive xargs apt-get install -y --no-install-recommends <"$root/source/apt.txt"
fi
umask 022
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements.txt"

# refpca is on no package index, so it comes from this zip.
packages=$("$root/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$root/source/refpca" "$packages/"
"$root/venv/bin/python" -m compileall -q "$packages/refpca"
