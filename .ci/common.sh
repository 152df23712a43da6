# shellcheck shell=bash
# Shared by the scripts in this folder, which run from the project's root.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/heldout"
mkdir -p "$cache"
unset PYTHONDONTWRITEBYTECODE

apt_install() {
    local sudo=()
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install \
        -y -qq --no-install-recommends "$@" >/dev/null
}

# Afterwards `python` has this checkout and uv. An environment that already has them is kept.
use_project_environment() {
    local check="import heldout_grader.course as c, nbgrader, os, uv; assert os.path.samefile(c.ROOT, '.')"
    if ! python -c "$check" 2>/dev/null; then
        python3 start.py test --version >/dev/null
        export PATH="$PWD/.venv/bin:$PATH"
    fi
}
