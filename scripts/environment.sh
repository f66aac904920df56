# shellcheck shell=sh
# Sourced by the other scripts. `prepare FILE` makes .venv/ hold the requirements pinned in FILE.

root=$(cd "$(dirname "$0")/.." && pwd)
venv="$root/.venv"

find_python() {
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "OneSelf needs Python 3.11 or newer. Install it, or name it in the variable PYTHON." >&2
    return 1
}

prepare() {
    # The folder is part of the stamp because a virtual environment breaks when it is moved.
    wanted=$({ echo "$root"; cat "$root"/requirements*.txt "$root/pyproject.toml"; } | cksum)
    if [ "$(cat "$venv/$1.stamp" 2>/dev/null)" != "$wanted" ] || [ ! -x "$venv/bin/python" ]; then
        python=$(find_python)
        echo "Installing the Python packages in $venv (only when they change)..." >&2
        if ! "$venv/bin/pip" --version >/dev/null 2>&1 && ! "$python" -m venv --clear "$venv" >&2; then
            echo "Could not make a virtual environment. On Debian or Ubuntu, install python3-venv." >&2
            exit 1
        fi
        # Every package is pinned, so there is nothing to resolve.
        "$venv/bin/pip" install --disable-pip-version-check --no-deps \
            --requirement "$root/$1" --editable "$root" >&2
        echo "$wanted" >"$venv/$1.stamp"
    fi
    PATH="$venv/bin:$PATH"
}
