#!/usr/bin/env bash
# Builds the kernels and their tests for 64-bit Arm, and runs them under qemu-user. `./run arm` installs the
# tools. Debian's arm64 libraries are unpacked into the build folder, so the system gains no architecture.
set -euo pipefail
cd "$(dirname "$0")/../.."

folder=$PWD/build/arm
root=$folder/root
libraries=$root/usr/lib/aarch64-linux-gnu

unpack_libraries() {
  local apt=(-o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$folder/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$folder/cache")
  rm -rf "$folder"
  mkdir -p "$folder"/{lists/partial,cache,packages}
  apt-get "${apt[@]}" update -qq
  local shared package
  mapfile -t shared < <(apt-cache "${apt[@]}" depends libabsl-dev libfmt-dev libhwy-dev |
    sed -nE 's/^ *Depends: (lib(absl|fmt|hwy)[0-9].*)/\1/p')
  (cd "$folder/packages" && apt-get "${apt[@]}" download -qq libabsl-dev libfmt-dev libgtest-dev libhwy-dev "${shared[@]}")
  for package in "$folder"/packages/*.deb; do dpkg-deb --extract "$package" "$root.part"; done
  mv "$root.part" "$root"
  rm -rf "$folder"/{lists,cache,packages}
}

compile() {
  local level=-O3
  [[ $1 != tests/* ]] || level=-O0
  aarch64-linux-gnu-g++ -std=c++20 "$level" -DNDEBUG -Wall -Wextra -Wshadow -Wno-missing-field-initializers \
    -Wno-psabi -Werror -Iinclude -Isrc -Itests -isystem "$root/usr/include" \
    -c "$1" -o "$folder/objects/${1//\//-}.o"
}

[ -d "$root" ] || unpack_libraries
rm -rf "$folder/objects"
mkdir "$folder/objects"
export -f compile
export folder root
printf '%s\n' tests/kernels/*.cpp src/kernels/*.cpp src/base/{array,control_groups,matrix,system_linux}.cpp |
  xargs -P "$(nproc)" -n 1 bash -c 'compile "$1"' compile
aarch64-linux-gnu-g++ "$folder"/objects/*.o -o "$folder/kernels_tests" -L"$libraries" \
  -Wl,-rpath,"$libraries" -Wl,--disable-new-dtags -lgtest_main -lgtest -lhwy -lfmt -labsl_strings

qemu-aarch64 -L /usr/aarch64-linux-gnu "$folder/kernels_tests" --gtest_brief=1 --gtest_output="xml:$folder/results.xml"
if ! grep -q '<property name="NEON" value="tested"' "$folder/results.xml"; then
  echo "NEON was not among the instruction sets that were tested" >&2
  exit 1
fi
echo "The kernels passed on NEON"
