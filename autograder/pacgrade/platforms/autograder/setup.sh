#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Its own harness needs the system's Python as it is,
# so every library goes into a virtual environment beside this file.
set -euo pipefail
cd "$(dirname "$0")"
python="${PACGRADE_PYTHON:-python3}"

if ! "$python" -c "import ensurepip" 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-venv
fi
if ! "$python" -c "import sys; sys.exit(sys.version_info < (3, 10))"; then
    echo "pacgrade needs Python 3.10 or later. Choose Ubuntu 22.04 or a later base image." >&2
    exit 1
fi

"$python" -m venv venv
venv/bin/python -m pip install --no-cache-dir --disable-pip-version-check --requirement requirements.txt
venv/bin/python -m compileall -q lib
# Gradescope's kernel needs user mode, whichever kernel builds the image.
PACGRADE_SANDBOX=user PYTHONPATH="$PWD/lib" venv/bin/python -m pacgrade.platforms.autograder.prepare "$PWD"
