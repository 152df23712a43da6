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

# MathJax is for formgrader, which would otherwise fetch it.
install_browser() {
    command -v chromium >/dev/null || command -v google-chrome >/dev/null ||
        apt_install chromium fonts-dejavu-core
    [ -d /usr/share/javascript/mathjax ] || apt_install libjs-mathjax
}

if [ -d ../shared/data ]; then
    HELDOUT_TEST_DATA="$(cd ../shared/data && pwd)"
    export HELDOUT_TEST_DATA
fi
