# shellcheck shell=bash
# Installs what the scripts need, on Debian 12. Sourced by them, from the project's root.
# The compilers and runtimes that the README lists are newer than Debian's, and must be on PATH.
# shellcheck disable=SC2034  # Each script uses some of the lists.

build_packages=(
  ninja-build
  libboost-json1.81-dev libboost1.81-dev libbz2-dev libcjose-dev libcli11-dev libcurl4-openssl-dev
  libfmt-dev libpq-dev libpugixml-dev libsnappy-dev libspdlog-dev libsqlite3-dev
  libssl-dev libtomlplusplus-dev libzstd-dev prometheus-cpp-dev zlib1g-dev
)
unit_test_packages=(ccache libgmock-dev libgtest-dev librapidcheck-dev)
api_test_packages=(mount openssl postgresql strace)
console_test_packages=(chromium)
fuzz_packages=(clang-22 libclang-rt-22-dev)
lint_packages=(clang-format-22 clang-tidy-22 git shellcheck)

# Installs those of the named packages that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --status "$package" 2>/dev/null | grep ' ok installed' >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update --quiet=2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install --quiet=2 --yes --no-install-recommends "${missing[@]}"
}

# The flag that has Clang use the C++ library of the g++ on PATH, and not Debian's older one.
gcc_library_flag() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }

# The Python of .python-version, which is the newest that PyIceberg is built for.
project_python() { "python$(<.python-version)" "$@"; }

# Makes build/venv hold tests/requirements.txt.
install_python_tools() {
  cmp --silent tests/requirements.txt build/venv/requirements.txt && return
  project_python -m venv --clear build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check -r tests/requirements.txt
  cp tests/requirements.txt build/venv/
}

# tool NAME PINS INSTALLER: has INSTALLER fill build/tools/NAME anew, unless that was done for this
# version of the file PINS.
tool() {
  local folder=$PWD/build/tools/$1
  cmp --silent "$2" "$folder/.pins" && return
  rm -rf "$folder"
  "$3" "$folder" "$2"
  cp "$2" "$folder/.pins"
}

from_maven() {
  mvn --batch-mode --quiet --file "$2" dependency:copy-dependencies -DoutputDirectory="$1" >&2
}

# PINS is a package.json or its lock file. What lies beside it comes along.
from_npm() {
  mkdir -p "$1"
  find "$(dirname "$2")" -maxdepth 1 -type f -exec cp {} "$1" \;
  npm install --prefix "$1" --loglevel=error --ignore-scripts --no-audit --no-fund >&2
}

from_conda_forge() {
  if ! command -v micromamba >/dev/null; then
    echo "This needs a server that micromamba installs. Put micromamba on PATH: it is one file," \
      "from the releases of the mamba-org/micromamba-releases project on GitHub." >&2
    exit 1
  fi
  micromamba create --quiet --yes --prefix "$1" --channel conda-forge --file "$2" >&2
}
