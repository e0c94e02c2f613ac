# shellcheck shell=bash
# Packages from conda-forge, in environments under build/conda. They need no root, and change no settings.

# Sets $conda_program to a micromamba, mamba or conda, and fetches one if there is none.
find_conda() {
  local own=$PWD/build/conda/micromamba
  for conda_program in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    ! has "$conda_program" || return 0
  done
  conda_program=$own/bin/micromamba
  export MAMBA_ROOT_PREFIX=$PWD/build/conda/cache
  [ ! -x "$conda_program" ] || return 0
  say "Installing micromamba into build/conda, with py-rattler from PyPI"
  local pip=(python3 -m pip install -q --disable-pip-version-check --only-binary :all: --upgrade --target "$own.pip")
  if ! { "${pip[@]}" py-rattler && PYTHONPATH=$own.pip python3 scripts/get_micromamba.py "$own"; }; then
    fail "install micromamba, mamba or conda (or Python 3.9 or later with pip), and try again"
  fi
  rm -rf "$own.pip"
}

# conda_environment NAME PACKAGE...: makes sure that build/conda/NAME has the packages.
conda_environment() {
  local folder=build/conda/$1 verb=install
  shift
  local record=$folder/requested.txt
  if [ -f "$record" ] && ! printf '%s\n' "$@" | grep -vxFf "$record" >/dev/null; then return; fi
  if [ "$(uname)" = Darwin ] && ! xcrun --show-sdk-path >/dev/null; then
    fail "install Apple's system headers with: xcode-select --install"
  fi
  find_conda
  say "Installing from conda-forge into $folder: $*"
  [ -f "$record" ] || { verb=create && rm -rf "$folder"; }
  "$conda_program" "$verb" --yes --quiet --prefix "$PWD/$folder" --override-channels --channel conda-forge "$@" >&2
  cp scripts/conda.cmake "$folder/toolchain.cmake"
  printf '%s\n' "$@" >"$record"
}

conda_compiler() {
  if [ "$(uname)" = Darwin ]; then echo 'clangxx>=17'; else echo 'gxx>=12' binutils; fi
}

# The build tools and the libraries, each with its oldest version.
conda_libraries() {
  echo 'cmake>=3.28' ninja
  libraries | awk '{ print $3 ">=" $1 }'
}

# Makes later commands build with an environment's programs and libraries.
conda_activate() {
  local prefix=$PWD/build/conda/$1
  export PATH=$prefix/bin:$PATH CMAKE_TOOLCHAIN_FILE=$prefix/toolchain.cmake
  # These would bring in the compiler and the libraries of another environment.
  unset CC CXX CFLAGS CPPFLAGS CXXFLAGS LDFLAGS CMAKE_ARGS CMAKE_PREFIX_PATH CONDA_PREFIX PKG_CONFIG_PATH
}
